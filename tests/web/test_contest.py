import json

import pytest

from composer.contest.rules import POETS, poem_fault
from composer.web import limits

BODY = json.dumps({"seed": "Зимний вечер", "random_seed": 7}, ensure_ascii=False).encode()


def test_it_is_ready(client):
    assert client.get("/ready").json() == {"ready": True}
    assert client.head("/ready").status_code == 200


@pytest.mark.parametrize("poet", [*POETS, "lermontov"])
def test_each_poet_gives_a_valid_poem(client, poet):
    response = client.post(f"/generate/{poet}", json={"seed": "Шторм топит маленький кораблик"})
    assert response.headers["content-type"] == "application/json; charset=utf-8"
    assert list(response.json()) == ["poem"]
    assert poem_fault(response.json()["poem"]) is None


@pytest.mark.parametrize("seed", ["", "море " * 200, "весна \ud83d", "\x00<b>hello</b>"])
def test_an_awkward_topic_gives_a_valid_poem(client, seed):
    response = client.post("/generate/blok", content=json.dumps({"seed": seed, "extra": 1}))
    assert poem_fault(response.json()["poem"]) is None


@pytest.mark.parametrize(
    "options",
    [
        {"content": BODY},
        {"content": b"\xef\xbb\xbf" + BODY},
        {"content": iter([BODY[:13], BODY[13:]])},
        {"content": BODY, "headers": {"Content-Type": "application/x-www-form-urlencoded"}},
    ],
    ids=["no type", "BOM", "chunked inside a letter", "curl -d"],
)
def test_a_body_is_read_however_it_is_sent(client, composer, options):
    expected = composer.write("Зимний вечер", "fet", effort="fast", random_seed=7)
    assert client.post("/generate/fet", **options).json() == {"poem": expected.text}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not valid JSON"),
        (b'{"seed": ', 400, "not valid JSON"),
        ('{"seed": "зима"}'.encode("cp1251"), 400, "UTF-8"),
        (b'["seed"]', 400, "must be a JSON object"),
        (b"{}", 400, "seed is missing"),
        (b'{"seed": 5}', 400, "seed must be a string"),
        (b'{"seed": ' + b"9" * 5000 + b"}", 400, "not valid JSON"),
        (json.dumps({"seed": "я" * 1001}), 400, "1,001 characters; the limit is 1,000"),
        (b'{"seed": "", "random_seed": true}', 400, "random_seed must be a whole number"),
        (b'{"seed": "", "a": ' + b"[" * 8 + b"]" * 8 + b"}", 400, "nested deeper"),
        (b"[" * 60_000, 400, "nested deeper"),
        (b" " * (limits.BODY_BYTES + 1), 413, "limit of 65,536 bytes"),
        (iter([b" " * 40_000] * 2), 413, "limit of 65,536 bytes"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(client, body, status, cause):
    response = client.post("/generate/pushkin", content=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_an_unknown_poet_gets_the_known_ones(client):
    response = client.post("/generate/homer", json={"seed": "море"})
    assert response.status_code == 404
    assert all(poet in response.json()["error"] for poet in POETS)


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/generate/blok", 405), ("GET", "/static/none.js", 404), ("BREW", "/ready", 400)],
)
def test_errors_are_json_whatever_is_accepted(client, method, path, status):
    response = client.request(method, path, headers={"Accept": "text/xml"})
    assert (response.status_code, list(response.json())) == (status, ["error"])
