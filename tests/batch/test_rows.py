import pytest

from composer import RequestError
from composer.batch.rows import read_rows

EXPECTED = [("Кот спит", {"poet": "blok", "feet": 4}), ("Снег, ветер", {})]


def asked(text, kind, **options):
    return [row.error or (row.topic, row.options) for row in read_rows(text, kind, **options)]


@pytest.mark.parametrize(
    "text",
    [
        'topic,poet,feet\nКот спит,blok,4\n"Снег, ветер",,\n',
        'seed, poet, feet\r\nКот спит, blok, 4.0\r\n"Снег, ветер"',
        "sep=;\nТема;Poet ;Feet;\nКот спит;blok;4,0;\n;;;\nСнег, ветер;;;\n",
        "Заказы на май\n\nfeet\tpoet\ttopic\n4\tblok\tКот спит\nfeet\tpoet\ttopic\n\t\tСнег, ветер",
    ],
)
def test_tables_as_spreadsheets_save_them(text):
    assert asked(text, "csv") == EXPECTED


def test_json_lines():
    text = '{"topic": "Кот спит", "poet": "blok", "feet": 4.0}\n\n{"seed": "Снег, ветер"}'
    assert asked(text, "jsonl") == EXPECTED


def test_text_breaks_only_at_line_ends():
    rows = read_rows("Кот\u2028спит\r\n\r\n Снег \rДождь", "text")
    assert [(row.line, row.topic) for row in rows] == [
        (1, "Кот\u2028спит"),
        (3, "Снег"),
        (4, "Дождь"),
    ]


def test_a_lone_column_keeps_its_commas_and_a_quoted_cell_its_line_break():
    rows = read_rows('topic\nСнег, ветер; дождь\n"Кот\nспит"\nМоре', "csv")
    expected = [(2, "Снег, ветер; дождь"), (3, "Кот\nспит"), (5, "Море")]
    assert [(row.line, row.topic) for row in rows] == expected


def test_other_columns_are_kept_and_the_topics_can_be_named():
    (row,) = read_rows('id,Title,Random seed,avoid\n007,Кот,5,"пёс, мышь"', "csv", column="title")
    assert row.options == {"random_seed": 5, "avoid": ["пёс", "мышь"]}
    assert (row.topic, row.extra) == ("Кот", {"id": "007"})


@pytest.mark.parametrize(
    ("kind", "bad", "message"),
    [
        ("csv", '"Кот спит,blok', "quotation marks"),
        ("csv", "Снег, ветер,blok", "3 cells under a header of 2"),
        ("csv", ",blok", "empty"),
        ("jsonl", '{"topic": "Кот"', "not JSON"),
        ("jsonl", '{"topic": "Кот", "id": NaN}', "not JSON"),
        ("jsonl", '{"a":' * 100_000, "not JSON"),
        ("jsonl", '"Кот"', "expected an object"),
        ("jsonl", '{"title": "Кот"}', 'no "topic"'),
    ],
    ids=range(8),
)
def test_a_bad_row_spoils_only_itself(kind, bad, message):
    text = f"topic,poet\n{bad}\nМоре," if kind == "csv" else f'\n{bad}\n{{"topic": "Море"}}'
    spoilt, good = read_rows(text, kind)
    assert spoilt.line == 2 and message in spoilt.error
    assert (good.line, good.topic, good.error) == (3, "Море", None)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("csv", "Кот спит\nСнег идёт", "--column"),
        ("csv", "topic,poet,Poet\nКот,blok,fet", "twice"),
        ("jsonl", '[{"topic": "Кот"}]', "JSON list"),
        ("text", '{"topic": "Кот"}', "--format jsonl"),
    ],
)
def test_a_file_of_another_shape_is_refused(kind, text, message):
    with pytest.raises(RequestError, match=message):
        read_rows(text, kind)
