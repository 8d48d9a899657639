import json
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from composer.composing.poets import DATA_VARIABLE, FINGERPRINT, learned_folder, seal
from composer.composing.request import Request
from composer.composing.rhyme_finder import rhymes
from composer.prosody.scansion import scan
from composer.web.openapi import description
from composer.web.reference import RHYME_FIELDS

LINE = "Буря мглою небо кроет"


def write(client, **options):
    return client.post("/api/write", json={"topic": "Зимняя дорога", "effort": "fast"} | options)


def test_write_gives_what_the_library_gives(client, composer):
    options = {"poet": "esenin", "scheme": "AABB", "include": ["луна"], "avoid": ["снег"]}
    options |= {"variants": 2, "random_seed": 3}
    poems = composer.write("Зимняя дорога", effort="fast", keep={3: LINE}, **options)
    answer = write(client, keep={"3": LINE}, acrostic=None, **options).json()
    assert answer == {"poems": [poem.to_json() for poem in poems]}
    assert [poem["lines"][2] for poem in answer["poems"]] == [LINE, LINE]


def test_scan_and_rhymes_give_what_the_library_gives(client):
    assert client.post("/api/scan", json={"text": LINE}).json() == scan(LINE).to_json()
    options = {"word": "дорога", "syllables": 2, "poet": "pushkin", "limit": 5}
    assert client.post("/api/rhymes", json=options).json() == rhymes(**options).to_json()


def test_half_a_surrogate_pair_comes_back_as_it_came(client):
    response = client.post("/api/scan", content=json.dumps({"text": "весна \ud83d"}))
    assert response.json()["stressed"].endswith("\ud83d")


def test_a_learned_poet_appears_without_a_restart(client, composer, data_home, monkeypatch):
    def poets():
        return [poet["id"] for poet in client.get("/api/poets").json()["poets"]]

    monkeypatch.setenv(DATA_VARIABLE, str(data_home))
    assert "newcomer" not in poets()
    folder = shutil.copytree(composer.models.poets["fet"].folder, learned_folder() / "newcomer")
    np.save(folder / FINGERPRINT, np.zeros(0, np.uint32))
    seal(folder)
    assert "newcomer" in poets()
    assert write(client, poet="newcomer").json()["poems"][0]["poet"] == "newcomer"


@pytest.mark.parametrize(
    ("name", "body", "status", "cause"),
    [
        ("write", {}, 400, "topic is missing"),
        ("write", {"topic": "", "metre": "iamb"}, 400, "unknown field 'metre'"),
        ("write", {"topic": "", "poet": "homer"}, 404, "pushkin"),
        ("write", {"topic": "", "keep": {"first": LINE}}, 400, "'first' is not one"),
        ("write", {"topic": "", "first_line": LINE, "meter": "anapest"}, 400, "breaks the meter"),
        ("write", {"topic": "", "variants": 10, "stanzas": 8}, 400, "at effort normal is 40"),
        ("write", {"topic": "", "form": "sonnet", "stanzas": 2, "effort": "best"}, 400, "is 6"),
        ("write", {"topic": "", "acrostic": "а" * 32, "effort": "best"}, 400, "8 quatrains"),
        ("scan", {"text": ["стих"]}, 400, "text must be a string"),
        ("scan", {"text": "а" * 100_001}, 400, "the limit is 100,000"),
        ("rhymes", {"word": "дом", "limit": True}, 400, "limit must be a whole number"),
        ("rhymes", {"word": "дом", "models": "lm"}, 400, "unknown field 'models'"),
        ("rhymes", {"word": "дом", "poet": "homer"}, 404, "pushkin"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, name, body, status, cause):
    response = client.post(f"/api/{name}", json=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_the_description_has_every_field():
    def described(path):
        body = description()["paths"][path]["post"]["requestBody"]
        return set(body["content"]["application/json"]["schema"]["properties"])

    assert described("/api/write") == {field.name for field in fields(Request)}
    assert described("/api/rhymes") == set(RHYME_FIELDS)


def test_the_examples_in_the_docs_work(client):
    text = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    examples = re.findall(r"curl localhost:8000(\S+) -d '(.*?)'", text, re.DOTALL)
    assert len(examples) == 4
    for path, body in examples:
        assert client.post(path, content=body).status_code == 200, body


def test_the_api_keeps_to_its_description(server, tmp_path):
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
        *("--checks=all", "--phases=examples,coverage,fuzzing", "--max-examples=20", "--seed=1"),
        "--suppress-health-check=all",
        # A schema cannot say which constraints can be met together, so a valid body may be refused.
        "--exclude-checks=positive_data_acceptance",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Tested: 6" in run.stdout
