"""These check the benchmark's arithmetic and plumbing, never how fast anything is."""

import json
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from random import Random
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from composer.cli.main import main
from composer.composing.network import Network
from composer.contest.rules import POETS
from composer.evaluation.bench import in_process
from composer.evaluation.bench.processes import Baseline
from composer.evaluation.bench.run import Results, against
from composer.evaluation.bench.samples import Series, jobs_for, latency_rows, percentiles

BASELINE = "import sys\nfor _ in sys.stdin: print('{\"seconds\": 2}', flush=True)"


def bench(options, *arguments):
    return CliRunner().invoke(main, ["bench", *options.split(), *map(str, arguments)])


def python(code):
    return shlex.join([sys.executable, "-c", code])


def test_percentiles_are_by_nearest_rank():
    seconds = Random(0).sample(range(1, 201), 200)
    expected = {"p50_ms": 100_000, "p95_ms": 190_000, "p99_ms": 198_000, "max_ms": 200_000}
    assert percentiles(seconds) == expected


def test_each_poet_gets_the_times_of_his_own_turns():
    jobs = jobs_for(["а", "б"], 7)
    assert "".join(job.topic for job in jobs) == "абабаба"
    seconds = [POETS.index(job.poet) + 1 for job in jobs]
    rows = latency_rows(Series("process", "fast", seconds))
    assert [(row["poet"], row["poems"], row["max_ms"]) for row in rows[:4]] == [
        ("all", 7, 5000),
        ("pushkin", 2, 1000),
        ("esenin", 2, 2000),
        ("mayakovskij", 1, 3000),
    ]


def test_a_ratio_uses_only_the_topics_that_both_sides_wrote_on():
    results = Results([Series("process", "fast", [1, 2, 3, 99, 99, 99, 99])])
    results.tables["start"].append({"what": "library loaded", "ready_ms": 500})
    rows = against(Baseline(Series("baseline", None, [10, 20, 30]), 2.0, 0), results)
    assert [row["times_as_fast"] for row in rows] == [10, 4]


def test_a_stage_is_not_charged_for_the_stages_inside_it(monkeypatch):
    monkeypatch.setattr(in_process, "time", SimpleNamespace(perf_counter=count().__next__))
    watch = in_process.Stopwatch()
    inner = watch.wrap("inner", lambda: None)
    watch.wrap("outer", lambda: (inner(), inner()))()
    assert watch.seconds == {"outer": 3, "inner": 2}


def test_every_stage_is_reached_and_the_composer_is_left_as_it_was(composer):
    run = Network.run
    rows = in_process.stages(composer, jobs_for(["Кот спит"], 1), "fast")
    assert all(row["mean_ms"] > 0 for row in rows)
    assert Network.run is run


def test_a_long_topic_is_as_long_as_allowed():
    assert len(in_process.long_topic("Кот", {"я": 1.0}, Random(0))) == 1000


def test_a_whole_small_run(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    small = "--effort fast --poems 2 --slow-poems 1 --clients 2 --seconds 1 --requests 2"
    result = bench(
        f"{small} --threads 1 --json", "--baseline", python(BASELINE), "--plot", tmp_path / "a.svg"
    )
    assert result.exit_code == 0, result.output
    tables = json.loads(result.stdout)
    whole = {row["via"]: row for row in tables["latency"] if row["poet"] == "all"}
    assert {via: row["poems"] for via, row in whole.items()} == {
        "baseline": 1,
        "command": 1,
        "http": 2,
        "process": 2,
    }
    assert whole["baseline"]["p50_ms"] == 2000
    compared = [row["what"] for row in tables["against_baseline"]]
    assert compared == ["http, fast", "process, fast", "library loaded", "server ready"]
    assert tables["throughput"][0]["poems"] > 0 == tables["throughput"][0]["failed"]
    assert [row["workers"] for row in tables["memory"] if row["each_worker_mb"] > 0] == [1, 1, 2]
    assert len(tables["growth"]) == 3
    assert "process, fast (2)" in (tmp_path / "a.svg").read_text()
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.fixture
def tiring_server():
    """It writes `poems` poems, then answers with `status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200 if next(asked) < server.poems else server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"poem": "раз\nдва\nтри"}).encode())

    asked = count()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.mark.parametrize(("status", "expected"), [(503, ["1", "0"]), (500, ["0", "1"])])
def test_a_url_is_measured_alone_and_refusals_are_not_poems(tiring_server, status, expected):
    tiring_server.poems, tiring_server.status = len(POETS) + 2, status
    output = bench(f"--url {tiring_server.url} --poems 2 --clients 1 --seconds 1").stdout
    tables = {table.split("\n")[0]: table.split("\n")[2].split() for table in output.split("\n\n")}
    assert list(tables) == ["MACHINE", "THROUGHPUT", "LATENCY"]
    assert tables["THROUGHPUT"][2:6] == ["0", "0.00", *expected]


def test_a_server_that_fails_a_lone_client_is_an_error(tiring_server):
    tiring_server.poems, tiring_server.status = 0, 500
    result = bench(f"--url {tiring_server.url}")
    assert result.exit_code == 1 and "generate status 500" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--baseline", python("raise SystemExit('no weights')")], "no weights"),
        (["--baseline", python("print('hello')")], 'expected JSON with "seconds"'),
        (["--baseline", python('print(\'{"seconds": 1, "poet": "fet"}\')')], "turn of pushkin"),
        (["--baseline", "'open"], "not a command"),
        (["--plot", "latency.txt"], ".png"),
        (["--plot", "latency.png", "--part", "start"], "draws latencies"),
    ],
)
def test_what_cannot_be_measured_is_said_at_once(arguments, message):
    result = bench("", *arguments)
    assert result.exit_code != 0 and message in result.stderr
