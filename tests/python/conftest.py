import subprocess
from pathlib import Path

import pandas as pd
import pytest

from support import ROOT


@pytest.fixture
def penguins():
    return pd.read_csv(ROOT / "examples/penguins.csv")


@pytest.fixture
def concrete():
    return pd.read_csv(ROOT / "examples/concrete.csv")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the native program in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    for name in ("concrete.csv", "penguins.csv"):
        Path(name).write_bytes((ROOT / "examples" / name).read_bytes())

    def run(words, status=0, program=(ROOT / "build/develop/rbfnet",), **options):
        words = words.split() if isinstance(words, str) else words
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [*program, *words], text=True, timeout=120, check=False, **streams | options
        )
        assert done.returncode == status, done.stderr
        return done

    return run
