"""Runs clang-tidy on every C++ source in a build folder's compilation database.

Most of its time goes on the standard headers, so the sources of one folder are checked together,
each included by a file made for the purpose, and the library's folders share those headers that
core/ brings into all of them, precompiled.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("include", "src", "cli", "python", "tests", "bench", "examples")
FOR_CODE_GENERATION = ("-fsched", "--param", "-O")
EVERYWHERE = ("algorithm", "format", "functional", "memory", "numeric", "span", "vector")
PRECOMPILED = r"-Winvalid-pch -include \S+"


def compiled_sources(build):
    """Yield each of the project's sources with its compiler flags, out of any unity file."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(re.sub(PRECOMPILED, "", entry["command"]))
        flags = tuple(
            w for w in words[1 : words.index("-o")] if not w.startswith(FOR_CODE_GENERATION)
        )
        file = Path(entry["file"])
        unity = file.parent.name == "Unity"
        for source in re.findall(r'#include "(.*)"', file.read_text()) if unity else [file]:
            if any(Path(source).is_relative_to(ROOT / folder) for folder in FOLDERS):
                yield Path(source), flags


def groups(build):
    """Return the sources that can share a translation unit, with their compiler flags."""
    sources = defaultdict(list)
    for source, flags in compiled_sources(build):
        if source.name.endswith("_test.cpp"):
            group = "tests"
        else:
            # Each of the others defines an entry point or, for Highway, includes itself.
            shares = source.parent.name not in ("kernels", "fuzz", "bench", "examples")
            group = source.parent if shares else source
        sources[group, flags].append(source)
    return [(files, flags) for (_, flags), files in sources.items()]


def library_flag():
    """Left to itself, clang reads the standard library of Debian's older GCC."""
    libgcc = subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True)
    return f"--gcc-install-dir={Path(libgcc).parent}"


def with_precompiled_headers(build, jobs):
    """They suit only one set of flags, so the commonest gets them."""
    commonest = Counter(flags for _, flags in jobs).most_common(1)[0][0]
    header, compiled = build / "tidy.h", build / "tidy.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in EVERYWHERE))
    compiler = ["clang++-22", library_flag(), *commonest, "-fpch-instantiate-templates"]
    subprocess.run([*compiler, "-x", "c++-header", header, "-o", compiled], check=True)
    more = ("-include-pch", compiled)
    return [(files, flags + more if flags == commonest else flags) for files, flags in jobs]


def check(unit, files, flags):
    unit.write_text("".join(f'#include "{file}"\n' for file in files))
    ours = f"--header-filter=^{ROOT}/(\\./)?({'|'.join(FOLDERS)})/"
    config = f"--config-file={ROOT}/.clang-tidy"
    command = ["clang-tidy-22", "--quiet", config, ours, unit, "--", library_flag(), *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def main():
    build = Path(sys.argv[1]).resolve()
    jobs = sorted(groups(build), key=lambda group: -len(group[0]))
    jobs = with_precompiled_headers(build, jobs)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = [pool.submit(check, build / f"tidy_{n}.cpp", *job) for n, job in enumerate(jobs)]
    failures = [run.result() for run in runs if run.result().returncode != 0]
    for failure in failures:
        print(failure.stdout or failure.stderr)
    print(
        f"clang-tidy: {sum(len(files) for files, _ in jobs)} sources, {len(failures)} groups failed"
    )
    return 1 if failures or not jobs else 0


if __name__ == "__main__":
    sys.exit(main())
