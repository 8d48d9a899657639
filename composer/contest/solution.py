"""Brings a solution from a ZIP, a folder or a URL into a scratch folder, trusting nothing in it."""

import errno
import json
import shutil
import stat
import subprocess
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import urlopen

from composer.contest.rules import GB
from composer.contest.verdicts import Rejection, Verdict
from composer.errors import RequestError

METADATA = "metadata.json"
MAX_METADATA_BYTES = 2**16
MAX_FILES = 500_000
MAX_DEPTH = 100
DOWNLOAD_SILENCE_SECONDS = 60

# zipfile bounds the memory of one read for these two methods alone.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_OUR_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EACCES)


class Solution(NamedTuple):
    """A folder with metadata.json, and what that file says."""

    folder: Path
    image: str
    entry_point: str


def is_url(source: str) -> bool:
    """Whether the source is on the web rather than on disk."""
    return source.lower().startswith(("http://", "https://"))


def is_running_server(source: str) -> bool:
    """A URL names a running server unless it names a ZIP."""
    try:
        return is_url(source) and not urlsplit(source).path.lower().endswith(".zip")
    except ValueError as error:
        raise RequestError(f"{source} is not a valid URL: {error}") from error


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that goes away whatever a solution has left in it."""
    folder = mkdtemp(prefix="verse-judge-")
    try:
        yield Path(folder)
    finally:
        # TemporaryDirectory fails on deep trees, and before Python 3.11.8 its chmod follows links.
        subprocess.run(["chmod", "-R", "u+rwX", folder])
        subprocess.run(["rm", "-rf", folder])


def fetch(source: str, workspace: Path, limit_gb: float) -> Solution:
    """Copy or unpack `source` under `workspace`; the original is never changed."""
    folder = workspace / "solution"
    if is_url(source):
        _unzip(_download(source, workspace / "solution.zip", limit_gb), folder, limit_gb)
    elif Path(source).is_dir():
        _copy(Path(source), folder, limit_gb)
    elif Path(source).is_file():
        _unzip(Path(source), folder, limit_gb)
    else:
        raise RequestError(f"{source} is not a file, a folder or an http(s) URL")
    return _read_metadata(_find_metadata(folder))


def _check_size(size: int, limit_gb: float, files: int = 1) -> None:
    if size > limit_gb * GB:
        raise Rejection(Verdict.TOO_LARGE, f"the solution takes more than {limit_gb:g} GB")
    if files > MAX_FILES:
        raise Rejection(Verdict.TOO_LARGE, f"the solution has more than {MAX_FILES} files")


def _download(url: str, archive: Path, limit_gb: float) -> Path:
    try:
        with urlopen(url, timeout=DOWNLOAD_SILENCE_SECONDS) as response, archive.open("wb") as file:
            while chunk := response.read(2**20):
                _check_size(file.tell() + len(chunk), limit_gb)
                file.write(chunk)
    except (OSError, HTTPException, ValueError) as error:
        raise RequestError(f"cannot download {url}: {error}") from error
    return archive


def _copy(source: Path, folder: Path, limit_gb: float) -> None:
    sizes = [path.lstat().st_size for path in source.rglob("*")]
    _check_size(sum(sizes), limit_gb, len(sizes))
    if folder.resolve().is_relative_to(source.resolve()):
        raise RequestError(f"{source} holds the judge's scratch folder; set TMPDIR to another")
    # Links stay links: following one would bring the user's own files into the sandbox.
    shutil.copytree(source, folder, symlinks=True)


def _unzip(archive: Path, folder: Path, limit_gb: float) -> None:
    _check_size(archive.stat().st_size, limit_gb)
    try:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            # The declared sizes can be trusted: zipfile never gives more than they say.
            _check_size(sum(member.file_size for member in members), limit_gb, len(members))
            for member in members:
                _check_member(member)
            for member in members:
                path = Path(packed.extract(member, folder))
                if _mode(member) & stat.S_IXUSR:
                    path.chmod(0o755)
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None) in _OUR_TROUBLE:
            raise
        raise Rejection(Verdict.BAD_ZIP, str(error)) from error


def _mode(member: zipfile.ZipInfo) -> int:
    return member.external_attr >> 16


def _check_member(member: zipfile.ZipInfo) -> None:
    name = PurePosixPath(member.filename.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts:
        raise Rejection(Verdict.UNSAFE_ARCHIVE, f"{name} would be written outside the folder")
    if len(name.parts) > MAX_DEPTH:
        raise Rejection(Verdict.UNSAFE_ARCHIVE, f"folders are nested more than {MAX_DEPTH} deep")
    if stat.S_ISLNK(_mode(member)):
        raise Rejection(Verdict.UNSAFE_ARCHIVE, f"{name} is a symbolic link")
    if member.compress_type not in _METHODS:
        raise Rejection(Verdict.BAD_ZIP, f"{name} is compressed by a method other than Deflate")


def _find_metadata(folder: Path) -> Path:
    found = [path for path in folder.rglob(METADATA) if path.is_file() and not path.is_symlink()]
    if not found:
        raise Rejection(Verdict.NO_METADATA, f"no {METADATA} at the root or in a subfolder")
    depth = min(len(path.parts) for path in found)
    nearest = sorted(path for path in found if len(path.parts) == depth)
    if len(nearest) > 1:
        first, second = (path.relative_to(folder) for path in nearest[:2])
        raise Rejection(Verdict.BAD_METADATA, f"cannot choose between {first} and {second}")
    return nearest[0]


def _read_metadata(path: Path) -> Solution:
    if path.stat().st_size > MAX_METADATA_BYTES:
        raise Rejection(Verdict.BAD_METADATA, f"{METADATA} is over {MAX_METADATA_BYTES} bytes")
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Rejection(Verdict.BAD_METADATA, f"{METADATA} is not JSON: {error}") from error
    for name in ("image", "entry_point"):
        value = fields.get(name) if isinstance(fields, dict) else None
        if not isinstance(value, str) or not value.strip() or not value.isprintable():
            raise Rejection(Verdict.BAD_METADATA, f'{METADATA} needs "{name}", one line of text')
    if not fields["image"][0].isalnum():  # docker would read it as an option
        raise Rejection(Verdict.BAD_METADATA, f"{fields['image']} is not the name of an image")
    return Solution(path.parent, fields["image"], fields["entry_point"])
