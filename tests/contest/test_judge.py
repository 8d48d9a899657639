import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import product
from pathlib import Path

import pytest

from composer.contest.rules import POETS, PUBLIC_TOPICS


def verdict(result):
    line = result.stdout.partition("\n")[0]
    assert result.exit_code == (0 if line == "passed" else 1), result.output
    return line


def sheet(folder):
    return json.loads(Path(folder, "key.json").read_text())["rate"]


def test_a_pass_writes_the_report_and_the_sheet_of_the_hidden_topics(verse, solution, topics):
    archive = shutil.make_archive("entry", "zip", solution())
    result = verse("judge", archive, "--topics", topics, "--report", "out")
    assert verdict(result) == "passed"
    asked = sorted((row["seed"], row["poet"]) for row in sheet("out"))
    assert asked == sorted(product(["Первый снег", "Тайный сад"], POETS))
    assert "blok\nТайный сад\n" in Path("out/rate.txt").read_text()
    report = json.loads(Path("out/report.json").read_text())
    assert (report["poems"], list(report["seconds"])) == (10, ["start", "check", "test"])
    assert "Тайный" not in result.output + str(report)


def test_without_topics_only_the_check_runs(verse, solution):
    result = verse("judge", solution(), "--report", "out")
    assert verdict(result) == "passed"
    assert "test stage was not run" in result.stdout
    assert {row["seed"] for row in sheet("out")} == set(PUBLIC_TOPICS)


@pytest.mark.parametrize(
    ("entry_point", "options", "expected"),
    [
        ("python toy_server.py 500", "", "generate status 500"),
        ("python toy_server.py tyutchev", "", "generate status 500"),
        ("python toy_server.py short", "", "incorrect poem format"),
        ("python toy_server.py no-poem", "", "incorrect poem format"),
        ("python toy_server.py huge", "", "incorrect poem format"),
        ("python toy_server.py raw-newline", "", "invalid json"),
        ("python toy_server.py html", "", "wrong content type"),
        ("python toy_server.py slow", "--generate-seconds 0.5", "too slow"),
        ("python toy_server.py drip", "--generate-seconds 0.5", "too slow"),
        ("python toy_server.py hang-up", "", "no response"),
        ("python toy_server.py crash", "", "solution exited"),
        ("python toy_server.py greedy", "--memory-gb 0.2", "memory limit exceeded"),
        ("python toy_server.py unready", "--ready-seconds 1", "never ready"),
        ("sleep 60", "--ready-seconds 0.3", "never ready"),
        ("no-such-program", "", "solution exited"),
        ("HOST=127.0.0.1 python toy_server.py none", "", "listening on localhost only"),
    ],
)
def test_a_broken_server_gets_its_verdict(verse, solution, entry_point, options, expected):
    result = verse("judge", solution(entry_point), "--report", "out", *options.split())
    assert verdict(result) == f"error: {expected}"
    assert not Path("out").exists()


def test_the_check_shows_the_topic_and_the_output_as_plain_text(verse, solution, topics):
    result = verse("judge", solution("python toy_server.py 500 Россию"), "--topics", topics)
    assert "topic: Я люблю Россию\npoet: pushkin\n" in result.stdout
    assert "asked for Я люблю Россию \\x1b[2J" in result.stdout
    assert "test" not in result.output


@pytest.mark.parametrize(
    ("entry_point", "options", "expected"),
    [
        ("python toy_server.py 500 Тайный", [], "generate status 500"),
        ("python toy_server.py crash Тайный", [], "solution exited"),
        ("python toy_batch.py && ! grep Тайный $INPUT", ["--batch"], "solution exited"),
    ],
)
def test_the_test_shows_only_verdict_and_time(
    verse, solution, topics, entry_point, options, expected
):
    result = verse("judge", solution(entry_point), "--topics", topics, *options)
    assert verdict(result) == f"error: {expected} [test]"
    _, time = result.stdout.splitlines()
    assert time.startswith("time: ")
    assert "Тайный" not in result.output


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_a_batch_solution_passes_both_stages(verse, solution, topics, options):
    folder = solution("python toy_batch.py")
    result = verse("judge", folder, "--batch", "--topics", topics, "--report", "out", *options)
    assert verdict(result) == "passed"
    assert sorted((row["poet"], row["poem"]) for row in sheet("out")) == [
        ("blok", "Первый снег\nдва\nтри"),
        ("blok", "Тайный сад\nдва\nтри"),
    ]
    limits = json.loads(Path("out/report.json").read_text())["limits"]
    assert (limits["memory_gb"], limits["processes"], limits["batch_seconds"]) == (8, 530, 28800)


@pytest.mark.parametrize(
    ("entry_point", "expected"),
    [
        ("true", "missing output"),
        ("mkfifo $OUTPUT", "missing output"),
        ("ln -s ../input.txt $OUTPUT", "missing output"),
        ("python toy_batch.py; exit 4", "solution exited"),
        ("python toy_batch.py; sed -i 1d $OUTPUT", "wrong number of poems"),
        ("python toy_batch.py; sed -i 1p $OUTPUT", "wrong number of poems"),
        ("cp $INPUT $OUTPUT", "invalid json"),
        (r"""printf %s '{"poem": "a\nb\n\ud800"}' > $OUTPUT""", "invalid json"),
        ("""echo '{"poem": "one line"}' > $OUTPUT""", "incorrect poem format"),
    ],
)
def test_a_broken_batch_solution_gets_its_verdict(verse, solution, entry_point, expected):
    assert verdict(verse("judge", solution(entry_point), "--batch")) == f"error: {expected}"


def test_a_running_server_is_judged_by_its_url(verse, solution, topics):
    command = [sys.executable, solution() / "toy_server.py", "500", "Тайный"]
    environment = os.environ | {"HOST": "127.0.0.1", "PORT": "0"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            url = f"http://127.0.0.1:{int(server.stdout.readline())}/"
            assert verdict(verse("judge", url)) == "passed"
            result = verse("judge", url, "--topics", topics, "--report", "other")
            assert verdict(result) == "error: generate status 500 [test]"
        finally:
            server.kill()


def test_a_zip_is_downloaded_from_its_url(verse, solution, tmp_path):
    shutil.make_archive("entry", "zip", solution())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            too_large = verse("judge", f"{url}/entry.zip", "--archive-gb", "1e-7")
            assert verdict(too_large) == "error: archive too large"
            assert "404" in verse("judge", f"{url}/absent.zip").stderr
            assert verdict(verse("judge", f"{url}/entry.zip")) == "passed"
        finally:
            server.shutdown()


def test_without_a_sandbox_another_server_cannot_answer_for_the_solution(verse, solution):
    folder = solution("HOST=127.0.0.2 python toy_server.py none")
    try:
        other = socket.create_server(("127.0.0.1", 8000))
    except OSError:
        pytest.skip("port 8000 is in use")
    with other:
        assert "port 8000 is taken" in verse("judge", folder, "--no-sandbox").stderr
    assert verdict(verse("judge", folder, "--no-sandbox")) == "passed"


def test_the_docker_command_carries_the_limits_and_keeps_text_as_text(verse, solution, tmp_path):
    folder = solution("echo '$(date)'; python toy_batch.py")
    words = shlex.split(verse("judge", folder, "--batch", "--print-docker").stdout)
    assert words[-3:] == ["python:3.11", "-c", "echo '$(date)'; python toy_batch.py"]
    assert {
        ("--network", "none"),
        ("--memory", str(8 * 2**30)),
        ("--pids-limit", "530"),
        ("--volume", f"{folder}:/workspace"),
        ("--volume", f"{tmp_path}/input.txt:/data/input.txt:ro"),
        ("--env", "OUTPUT=/output/output.txt"),
    } <= set(zip(words, words[1:], strict=False))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n\n", "has no topics"),
        ("снег".encode("cp1251"), "not UTF-8"),
        (b"snow\n" + b"x" * 1001, "line 2: over 1000 characters"),
    ],
)
def test_bad_topics_are_refused(verse, solution, topics, content, message):
    topics.write_bytes(content)
    result = verse("judge", solution(), "--topics", topics)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize("source", ["absent.zip", "http://", "http://[", "http://localhost:port"])
def test_a_bad_source_is_the_users_error(verse, source):
    result = verse("judge", source)
    assert (result.exit_code, source in result.stderr) == (2, True)


def test_an_earlier_assessment_is_not_overwritten(verse, solution):
    folder = solution()
    assert "is not empty" in verse("judge", folder, "--report", folder).stderr
