"""Builds the contest's ZIP: metadata.json, start.py, and the wheels of everything that it runs."""

import json
import platform
import subprocess
import sys
import zipfile
from email import message_from_string
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from composer.contest.solution import METADATA
from composer.errors import VerseError

DISTRIBUTION = "verse-composer"
SERVER_ENTRY_POINT = "python start.py serve --effort best"
BATCH_ENTRY_POINT = "python start.py batch --effort best"

# The Debian releases under Docker's stock Python images, oldest first, with their glibc.
DEBIAN_GLIBC = {"bookworm": (2, 36), "trixie": (2, 41)}


def stock_image(python: tuple[int, int], libc: tuple[str, str]) -> str:
    """An image that can load wheels built for this Python and C library."""
    name, version = libc
    if name == "glibc":
        for release, glibc in DEBIAN_GLIBC.items():
            if tuple(map(int, version.split(".")[:2])) <= glibc:
                return f"python:{python[0]}.{python[1]}-slim-{release}"
    newest = ".".join(map(str, max(DEBIAN_GLIBC.values())))
    raise VerseError(
        f"wheels built here would not load on a stock Python image: pack on Linux with glibc"
        f" {newest} or older, for example in a python:3.11-bookworm container"
    )


def pack(target: Path, batch: bool = False, project: Path | None = None) -> str:
    """Write the ZIP and give its image. `project` is a checkout or a wheel; by default, ours."""
    image = stock_image(sys.version_info[:2], platform.libc_ver())
    manifest = {"image": image, "entry_point": BATCH_ENTRY_POINT if batch else SERVER_ENTRY_POINT}
    # Beside the target, so that a whole ZIP replaces an older one in one step.
    with TemporaryDirectory(prefix=".verse-pack-", dir=target.parent) as name:
        scratch = Path(name)
        _build_wheels(project or _our_project(scratch), scratch / "wheels")
        with zipfile.ZipFile(scratch / "solution.zip", "w", strict_timestamps=False) as archive:
            archive.writestr(METADATA, json.dumps(manifest, indent=2) + "\n")
            archive.writestr("start.py", files(__package__).joinpath("start.py").read_bytes())
            for member in archive.infolist():
                member.external_attr = 0o100644 << 16  # readable by the container's user
            for wheel in sorted((scratch / "wheels").iterdir()):
                archive.write(wheel, f"wheels/{wheel.name}")
        (scratch / "solution.zip").replace(target)
    return image


def _our_project(scratch: Path) -> Path:
    root = Path(__file__).parents[2]
    if (root / "setup.py").is_file() and (root / "ext").is_dir():
        return root
    return rebuild_wheel(metadata.distribution(DISTRIBUTION), scratch)


def rebuild_wheel(installed: metadata.Distribution, folder: Path) -> Path:
    """Zip an installed distribution's files up again."""
    tag = message_from_string(installed.read_text("WHEEL") or "")["Tag"]
    if not tag or not installed.files:
        raise VerseError(f"{installed.name} was not installed from a wheel; pack from a checkout")
    wheel = folder / f"{installed.name.replace('-', '_')}-{installed.version}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in installed.files:
            # The installer added these: scripts, bytecode, and the path that it was given.
            if not {"..", "__pycache__", "direct_url.json"} & set(file.parts):
                archive.write(file.locate(), file.as_posix())
    return wheel


def _build_wheels(project: Path, folder: Path) -> None:
    command = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        f"--wheel-dir={folder}",
        str(project.absolute()),
    ]
    pip = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if pip.returncode:
        raise VerseError(f"pip could not gather the wheels:\n{pip.stderr.strip()[-2000:]}")
