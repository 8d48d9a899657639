import json

import pytest
from click.testing import CliRunner

from composer.cli.main import main


def verse(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_the_command_and_the_library_write_the_same_poem(composer):
    asked = {"meter": "trochee", "feet": 4, "scheme": "AABB", "effort": "fast", "random_seed": 5}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in asked.items()]
    poem = composer.write("Кот на крыше", "fet", deadline=30, **asked)
    command = ("write", "Кот на крыше", "--poet=fet", "--deadline=30", *flags)
    assert verse(*command).stdout == poem.text + "\n"
    assert json.loads(verse(*command, "--json").stdout) == poem.to_json()
    assert len(json.loads(verse(*command, "--json", "--variants=2").stdout)) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--poet=homer"], "pushkin"), (["--feet=0"], "feet must be"), (["--scheme=1234"], "scheme")],
)
def test_a_bad_request_is_one_line(flags, message):
    result = verse("write", "зима", *flags)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_poets_are_listed():
    assert {"pushkin", "krylov"} <= {line.split()[0] for line in verse("poets").stdout.splitlines()}
