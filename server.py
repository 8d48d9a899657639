"""The contest's entry point: the same as `verse serve`."""

import sys

if __name__ == "__main__":
    if not sys.flags.safe_path:
        del sys.path[0]  # or the sources here, with no compiled search, would hide the package

    from composer.cli.main import main

    main(["serve", *sys.argv[1:]], prog_name="verse")
