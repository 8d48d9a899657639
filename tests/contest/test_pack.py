"""Packs a toy project, since building our own wheels takes minutes and a package index."""

import json
import subprocess
import sys
import zipfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest

from composer.contest.pack import pack, rebuild_wheel, stock_image
from composer.errors import VerseError

MAIN = """import sys
def main(prog_name):
    assert sys.argv[1:] == [{command!r}, "--effort", "best"]
    sys.argv[1:] = ["none"]
    import toy
"""


def wheel(folder, name, files, *requires):
    info = f"{name}-1.dist-info"
    headers = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {r}" for r in requires)]
    files = files | {
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *headers]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = composer.cli.main:main\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return Path(archive.filename)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Makes the wheel of a project that runs a toy program, which is in a dependency."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def make(command, program):
        toy = Path(__file__).with_name(program).read_text()
        wheel(tmp_path, "toy", {"toy-1.data/purelib/toy.py": toy})
        files = {"composer/cli/main.py": MAIN.format(command=command)}
        return wheel(tmp_path, "toy_verse", files, "toy")

    return make


def test_the_zip_of_an_installed_project_passes_in_the_sandbox(project, verse, topics, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site"]
    subprocess.run([*install, project("serve", "toy_server.py")], check=True)
    installed = Distribution.at(tmp_path / "site" / "toy_verse-1.dist-info")
    rebuilt = rebuild_wheel(installed, tmp_path / "site")
    assert not [name for name in zipfile.ZipFile(rebuilt).namelist() if "direct_url" in name]

    image = pack(tmp_path / "solution.zip", project=rebuilt)
    assert json.loads(zipfile.ZipFile("solution.zip").read("metadata.json"))["image"] == image
    assert image.startswith("python:{}.{}-slim-".format(*sys.version_info))
    assert verse("judge", "solution.zip", "--topics", topics).stdout.startswith("passed\n")


def test_the_batch_zip_passes_in_the_sandbox(project, verse):
    pack(Path("solution.zip"), batch=True, project=project("batch", "toy_batch.py"))
    assert verse("judge", "solution.zip", "--batch").stdout.startswith("passed\n")


def test_a_failure_names_its_cause_and_keeps_the_older_zip(project, tmp_path):
    target = tmp_path / "solution.zip"
    target.write_text("older")
    needy = wheel(tmp_path, "needy", {}, "absent-dependency")
    with pytest.raises(VerseError, match="absent-dependency"):
        pack(target, project=needy)
    assert target.read_text() == "older"
    assert set(tmp_path.iterdir()) == {target, needy}


@pytest.mark.parametrize(
    ("glibc", "release"), [("2.9", "bookworm"), ("2.36", "bookworm"), ("2.39", "trixie")]
)
def test_the_image_has_our_python_and_a_glibc_no_older_than_ours(glibc, release):
    assert stock_image((3, 12), ("glibc", glibc)) == f"python:3.12-slim-{release}"


@pytest.mark.parametrize("libc", [("glibc", "2.42"), ("musl", "1.2"), ("", "")])
def test_a_system_whose_wheels_no_image_can_load_is_refused(libc):
    with pytest.raises(VerseError, match="glibc 2.41 or older"):
        stock_image((3, 11), libc)
