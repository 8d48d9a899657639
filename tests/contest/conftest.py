import json
import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest
from click.testing import CliRunner

from composer.cli.main import main


@pytest.fixture
def verse(tmp_path, monkeypatch):
    """Runs the command in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def solution(tmp_path):
    """Makes a folder with the toy programs and this entry point."""

    def make(entry_point="python toy_server.py none"):
        folder = Path(mkdtemp(dir=tmp_path))
        for toy in Path(__file__).parent.glob("toy_*.py"):
            shutil.copy(toy, folder)
        manifest = {"image": "python:3.11", "entry_point": entry_point}
        (folder / "metadata.json").write_text(json.dumps(manifest))
        return folder

    return make


@pytest.fixture
def topics(tmp_path):
    """Hidden topics, as Notepad saves them."""
    path = tmp_path / "topics.txt"
    path.write_bytes("\ufeffПервый\u00a0снег\r\n\r\n Тайный сад \r\n".encode())
    return path
