import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from composer.cli.main import main

LIMPING = """Мой дядя самых честных правил,
Когда не в шутку занемог,
Он уважать себя заставил
И хорошо думать не мог.
"""


def verse(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def test_scan_reports_meter_scheme_and_breaks():
    output = verse("scan", "-", input=LIMPING).output
    assert "2 B  Когда́ не в шу́тку занемо́г," in output
    assert "meter: iamb, feet: 4\nscheme: ABAB\nline 4: the stress of «ду́мать»" in output
    assert "\x1b" not in output


def test_a_terminal_shows_the_breaks_in_red_and_gets_no_escapes_from_the_text():
    output = verse("scan", "-", input=LIMPING.replace(",", ",\x1b]"), color=True).output
    assert "\x1b[31m\x1b[4mду́мать" in output
    assert "\x1b]" not in output


def test_stressed_text_keeps_its_line_ends():
    result = verse("scan", "-", "--stressed", input="\ufeffБуря мглою\r\nнебо кроет\r\n".encode())
    assert result.stdout_bytes.decode() == "Бу́ря мгло́ю\r\nне́бо кро́ет\r\n"


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    path = tmp_path / "poem.txt"
    path.write_bytes(LIMPING.encode(encoding))
    refused = verse("scan", path)
    assert refused.exit_code == 2 and "--encoding" in refused.stderr
    assert json.loads(verse("scan", path, "--encoding", encoding, "--json").output)["feet"] == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["scan", "absent.txt"], "does not exist"),
        (["scan", "-", "--encoding", "runes"], "not a known text encoding"),
        (["scan", "-"], "no Russian words"),
        (["rhymes", "frost"], "Russian letters"),
    ],
)
def test_bad_input_gets_a_message(arguments, message):
    result = verse(*arguments, input="frost")
    assert result.exit_code == 2 and message in result.stderr


def test_rhymes():
    heading, exact, near = verse("rhymes", "мороз", "--syllables", 1).output.splitlines()
    assert heading == "моро́з" and "но́с" in exact and "мо́ст" in near
    assert len(json.loads(verse("rhymes", "руки", "--json").output)["readings"]) == 2


@pytest.mark.parametrize("arguments", [["scan", "-"], ["rhymes", "мороз"]])
def test_no_heavy_library_is_loaded(arguments):
    program = (
        "import sys; from composer.cli.main import main; main(standalone_mode=False);"
        "sys.exit(bool({'numpy', 'pymorphy3', 'onnxruntime', 'kenlm'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", program, *arguments]
    subprocess.run(command, input=LIMPING.encode(), capture_output=True, check=True)
