"""What the build promises of its tools and of what it ships."""

import re
import subprocess

import pytest

from rbfnet import _core
from support import ROOT


def output(*words):
    return subprocess.check_output(words, text=True)


@pytest.mark.parametrize("binary", [_core.__file__, ROOT / "build/develop/rbfnet"])
def test_what_we_ship_needs_no_runtime_newer_than_debian_12s(binary):
    needs = output("readelf", "--dynamic", "--version-info", binary)
    assert "libc.so.6" in needs
    assert not re.findall(r"libstdc\+\+|GLIBCXX|CXXABI|RUNPATH|RPATH", needs)
    assert max(map(int, re.findall(r"Name: GCC_(\d+)", needs))) <= 12


def test_the_module_hides_its_runtime_from_other_modules():
    exported = output("nm", "--dynamic", "--defined-only", "--just-symbols", _core.__file__)
    assert exported.split() == ["PyInit__core"]


@pytest.mark.parametrize(("version", "accepted"), [("15.2.0", False), ("16.1.0", True)])
def test_an_older_compiler_gets_one_sentence(version, accepted):
    compiler = {"COMPILER": "g++", "COMPILER_ID": "GNU", "COMPILER_VERSION": version}
    settings = [f"-DCMAKE_CXX_{name}={value}" for name, value in compiler.items()]
    done = subprocess.run(
        ["cmake", *settings, "-P", ROOT / "cmake/Compiler.cmake"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode == 0) == accepted
    assert ("needs GCC 16" in done.stderr) != accepted


@pytest.mark.parametrize("allowed", [True, False])
def test_a_download_is_announced_and_can_be_forbidden(tmp_path, allowed):
    """No library is found, and `true` stands in for apt-get."""
    settings = {
        "RBFNET_DOWNLOAD": allowed,
        "RBFNET_APT": "/bin/true",
        "PROJECT_BINARY_DIR": tmp_path,
    }
    settings |= {"CMAKE_FIND_ROOT_PATH": tmp_path, "CMAKE_FIND_ROOT_PATH_MODE_INCLUDE": "ONLY"}
    words = [f"-D{name}={value}" for name, value in settings.items()]
    done = subprocess.run(
        ["cmake", "--log-level=WARNING", *words, "-P", ROOT / "cmake/Dependencies.cmake"],
        capture_output=True,
        text=True,
        check=False,
        cwd=tmp_path,
    )
    assert (tmp_path / "packages/lists").exists() == allowed
    assert ("downloading libhwy-dev" in done.stderr) == allowed
    assert "Install these packages" in done.stderr
