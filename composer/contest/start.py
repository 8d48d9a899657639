"""The entry point of the contest's ZIP: `python start.py ARGUMENTS` runs `verse ARGUMENTS`.

It needs only the standard library. Unzipping a wheel installs it, without pip or a network.
"""

import os
import sys
import tempfile
import zipfile
from pathlib import Path

VERSE = "from composer.cli.main import main; main(prog_name='verse')"


def main() -> None:
    """Unpack the wheels, then become the command, so that signals and the exit status are its."""
    packages = Path(tempfile.mkdtemp(prefix="verse-"))  # the ZIP's own folder may be read-only
    for wheel in Path(__file__).with_name("wheels").glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(packages)
    folders = [packages, *packages.glob("*.data/purelib"), *packages.glob("*.data/platlib")]
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    # -S leaves out the image's own packages: a run here then proves that the wheels are enough.
    os.execv(sys.executable, [sys.executable, "-S", "-c", VERSE, *sys.argv[1:]])


if __name__ == "__main__":
    main()
