"""What the tests share."""

import os
from pathlib import Path

import pytest

# Messages follow the environment, and the tests read English ones.
os.environ["LC_ALL"] = "C.UTF-8"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
