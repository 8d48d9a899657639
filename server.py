"""The contest's entry point: the same as `verse serve`."""

import sys

from composer.cli.main import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]], prog_name="verse")
