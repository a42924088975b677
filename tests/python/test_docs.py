"""Every example in the manual runs: those of a page in order, in one folder and one namespace."""

import re
import runpy
import shutil
import subprocess
import sys

import pytest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    """A block of text is what a program prints."""
    blocks = re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.DOTALL)
    return [(language, code) for language, code in blocks if language != "text"]


def run(*words):
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def build_and_run(folder, code):
    """As an outside project, on an installed package that has since been moved."""
    (folder / "main.cpp").write_text(code)
    if not (folder / "moved").exists():
        run("cmake", "--install", ROOT / "build/develop", "--prefix", folder / "installed")
        (folder / "installed").rename(folder / "moved")
        run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={folder / 'moved'}")
    run("cmake", "--build", "build")
    run("build/app")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("PYTHON", sys.executable)
    names = {}
    for language, code in examples(page):
        assert language in ("python", "sh", "cmake", "cpp")
        if language == "python":
            (tmp_path / "example.py").write_text(code)
            # A new interpreter takes seconds, so only an example that starts workers gets one.
            if "__main__" in code:
                run(sys.executable, "example.py")
            else:
                names = runpy.run_path("example.py", names)
        elif language == "sh":
            run(
                "bash",
                "-euo",
                "pipefail",
                "-c",
                f'rbfnet() {{ "$PYTHON" -m rbfnet "$@"; }}\n{code}',
            )
        elif language == "cmake":
            (tmp_path / "CMakeLists.txt").write_text(code)
        else:
            build_and_run(tmp_path, code)


def test_no_command_escapes_by_being_indented():
    assert sum(len(examples(page)) for page in PAGES) >= 12
    assert [
        page for page in PAGES if re.search(r"^    rbfnet ", page.read_text(), re.MULTILINE)
    ] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            assert not anchor or anchor in anchors(target), (page, name, anchor)


def test_the_site_lists_every_page():
    listed = set(re.findall(r"^   ([\w/-]+)$", (ROOT / "docs/index.rst").read_text(), re.MULTILINE))
    pages = {str(page.relative_to(ROOT / "docs").with_suffix("")) for page in PAGES[1:]}
    assert listed == pages | {"api"}
