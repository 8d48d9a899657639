import json

import pytest
from click.testing import CliRunner

from composer.cli.main import main
from composer.composing.poets import Poets
from composer.evaluation import checks, form

GOOD = """Кот уснул на тёплой крыше,
Дремлет солнце в тишине.
Ветер дует тише, тише,
Тени бродят по стене."""
BAD = "Кота видел я вчера вечером на улице,\nБольшой кошка спит.\nИдёт дождь\nДалеко отсюда."


def row(poem):
    return {"seed": "Кот спит на крыше", "poet": "pushkin", "poem": poem}


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)])


@pytest.mark.parametrize("stress", [form.dictionary_stresses, form.silero_stresses])
def test_checks_tell_verse_from_prose(stress):
    good, bad = (checks.check([row(poem)], stress, Poets()) for poem in (GOOD, BAD))
    for name in ("lines in meter", "lines truly rhymed", "adjectives that agree"):
        assert good[name] == 1 > bad[name]
    assert good["keywords used"] == pytest.approx(2 / 3)
    assert bad["used keywords in the topic's own form"] == 0.5


def test_copied_lines_and_runs_are_found():
    sources = [
        ["Ветер дует тише тише".split()],
        ["он уснул на тёплой крыше дремлет солнце".split()],
    ]
    assert checks.copies([row(GOOD)], sources) == [
        "ветер дует тише тише",
        "уснул на теплой крыше дремлет солнце",
    ]


def test_hard_cases():
    assert checks.unmet({"has": ["кот", "пес"], "lacks": ["тепл"]}, GOOD) == [
        "lacks /пес/",
        "has /тепл/",
    ]


def test_a_sheet_is_blind_and_scores_each_system(tmp_path):
    for name, poem in (("ours", GOOD), ("theirs", BAD)):
        (tmp_path / f"{name}.jsonl").write_text(f"{json.dumps(row(poem))}\n" * 2)
    sheet = tmp_path / "sheet"
    assert evaluate("sheet", sheet, *tmp_path.glob("*.jsonl")).exit_code == 0
    text = (sheet / "rate.txt").read_text(encoding="utf-8")
    assert "ours" not in text and "theirs" not in text
    guesses = [path.read_text(encoding="utf-8") for path in sheet.glob("guess-*.txt")]
    assert [one.count("\n# ") for one in guesses] == [1, 1, 1, 1]  # all four share a topic
    marks = iter(["5 5 yes", "3 5 no"])
    poems = enumerate(text.split("\n# ")[1:], 1)
    answers = tmp_path / "answers.txt"
    answers.write_text(
        "".join(f"{n} {next(marks) if GOOD in one else '1 2 no'}\n" for n, one in poems)
    )
    table = [
        " ".join(line.split()) for line in evaluate("score", sheet, answers).stdout.splitlines()
    ]
    assert table[1:] == [
        "ours 4.00 ± 1.00 5.00 ± 0.00 0.50 ± 0.50",
        "theirs 1.00 ± 0.00 2.00 ± 0.00 0.00 ± 0.00",
    ]
    answers.write_text("1 5 5 yes\n9 5 5 yes\n")
    assert "line 2" in evaluate("score", sheet, answers).stderr
