import stat
import zipfile

import pytest

from composer.contest.solution import fetch
from composer.contest.verdicts import Rejection

MANIFEST = '{"image": "gcc", "entry_point": "./run"}'


def member(name, mode):
    info = zipfile.ZipInfo(name)
    info.external_attr = mode << 16
    return info


def zipped(folder, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "entry.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return folder / "entry.zip"


def refusal(source, folder):
    with pytest.raises(Rejection) as rejection:
        fetch(str(source), folder / "scratch", limit_gb=0.001)
    return rejection.value.verdict.removeprefix("error: ")


def test_the_nearest_metadata_is_taken_and_programs_stay_executable(tmp_path):
    members = {
        "entry/vendor/metadata.json": "{}",
        "entry/metadata.json": "\ufeff" + MANIFEST,
        "__MACOSX/entry/._metadata.json": "",
        member("entry/run", 0o4755): "",
    }
    solution = fetch(str(zipped(tmp_path, members)), tmp_path / "scratch", 1)
    assert (solution.folder.name, solution.image, solution.entry_point) == ("entry", "gcc", "./run")
    assert stat.S_IMODE((solution.folder / "run").stat().st_mode) == 0o755


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({}, "missing metadata"),
        ({"run": ""}, "missing metadata"),
        ({"metadata.json": "{"}, "invalid metadata"),
        ({"metadata.json": "[]"}, "invalid metadata"),
        ({"metadata.json": '{"image": "gcc"}'}, "invalid metadata"),
        ({"metadata.json": MANIFEST.replace("gcc", "--privileged")}, "invalid metadata"),
        ({"metadata.json": MANIFEST.replace("./", "\\u0000")}, "invalid metadata"),
        ({"a/metadata.json": MANIFEST, "b/metadata.json": MANIFEST}, "invalid metadata"),
        ({"a": "", "a/b": ""}, "bad zip archive"),
        ({"a/" * 900 + "a": ""}, "unsafe archive"),
        ({"a" * 300: ""}, "bad zip archive"),
    ],
)
def test_a_broken_archive_gets_its_verdict(tmp_path, members, expected):
    assert refusal(zipped(tmp_path, members), tmp_path) == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("../outside", "", "unsafe archive"),
        ("a\\..\\..\\outside", "", "unsafe archive"),
        ("/outside", "", "unsafe archive"),
        (member("link", stat.S_IFLNK | 0o777), "..", "unsafe archive"),
        ("zeros", "0" * 2**21, "archive too large"),
    ],
    ids=["parent", "backslashes", "absolute", "link", "bomb"],
)
def test_a_dangerous_archive_is_refused_before_anything_is_written(
    tmp_path, name, content, expected
):
    archive = zipped(tmp_path, {"metadata.json": MANIFEST, name: content})
    assert refusal(archive, tmp_path) == expected
    assert list(tmp_path.iterdir()) == [archive]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"Rar!\x1a\x07\x00" + bytes(100),
        lambda data: data[:-30],
        lambda data: data[20:],
        lambda data: data[:50] + b"\xff" * 8 + data[58:],
    ],
)
def test_a_damaged_zip_is_a_bad_zip(tmp_path, damage):
    archive = zipped(tmp_path, {"metadata.json": MANIFEST})
    archive.write_bytes(damage(archive.read_bytes()))
    assert refusal(archive, tmp_path) == "bad zip archive"


def test_a_method_that_unpacks_without_a_bound_is_refused(tmp_path):
    archive = zipped(tmp_path, {"metadata.json": MANIFEST}, zipfile.ZIP_BZIP2)
    assert refusal(archive, tmp_path) == "bad zip archive"


def test_a_folder_has_the_same_size_limit(solution, tmp_path):
    folder = solution()
    (folder / "model").write_bytes(bytes(2**21))
    assert refusal(folder, tmp_path) == "archive too large"
