import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from click.testing import CliRunner

from composer.batch.output import encode, open_output
from composer.batch.rows import Row
from composer.cli.main import main
from composer.contest.verdicts import read_answer

BATCH = [sys.executable, "-c", "from composer.cli.main import main; main()", "batch"]
QUICK = ["--effort", "fast", "--feet", "3"]
TOPICS = ["Кот спит", "Снег идёт", "Море шумит", "Сад цветёт"]


def batch(*arguments, **options):
    return subprocess.run([*BATCH, *QUICK, *arguments], capture_output=True, text=True, **options)


def refusal(*arguments):
    result = CliRunner().invoke(main, ["batch", *map(str, arguments)])
    assert result.exit_code == 2
    return result.stderr


def records(path):
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def source(tmp_path):
    (tmp_path / "topics.txt").write_text("\n".join(TOPICS), encoding="utf-8")
    return tmp_path / "topics.txt"


@pytest.fixture
def target(tmp_path):
    return tmp_path / "poems.jsonl"


def test_rows_keep_their_order_and_options_and_bad_ones_are_reported(tmp_path, target, composer):
    table = tmp_path / "topics.csv"
    table.write_text(
        f"id,topic,poet,stanzas\na,Кот спит,,2\nb,Снег,nobody,\nc,{'я' * 1001},,\nd,Море,fet,\n",
        encoding="utf-8",
    )
    arguments = table, target, "--poet", "blok", "--random-seed", "5", "--workers", "2"
    run = batch(*arguments)
    slow, unknown, long, quick = rows = records(target)
    assert [row["extra"]["id"] for row in rows] == list("abcd")
    assert (slow["poet"], len(slow["lines"])) == ("blok", 8)
    assert quick["poem"] == composer.write("Море", "fet", effort="fast", feet=3, random_seed=5).text
    assert "unknown poet" in unknown["error"] and "limit is 1,000" in long["error"]
    assert run.returncode == 1 and "line 3: unknown poet" in run.stderr
    again = batch(*arguments)
    assert again.returncode == 1 and "2 of 4 rows" in again.stderr
    assert records(target) == rows


def test_standard_input_to_standard_output():
    run = batch("-", input="\ufeffКот спит\r\n\r\n")
    assert (run.returncode, json.loads(run.stdout)["seed"]) == (0, "Кот спит")


def test_the_contests_variables_give_an_answer_for_each_line(source, target):
    source.write_text("Кот спит\n\nМоре шумит\n", encoding="utf-8")
    target.write_text("left by an earlier stage\n")
    run = batch(env=os.environ | {"INPUT": str(source), "OUTPUT": str(target)})
    assert (run.returncode, run.stdout) == (0, "")
    answers = list(map(read_answer, target.read_bytes().splitlines()))
    assert [answer["seed"] for answer in answers] == ["Кот спит", "", "Море шумит"]


@contextmanager
def under_way(source, target):
    """A run that has written a line, and its workers."""
    source.write_text("\n".join(TOPICS * 4), encoding="utf-8")
    command = [*BATCH, *QUICK, source, target, "--workers", "1"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        wait_for(lambda: target.exists() and b"\n" in target.read_bytes())
        workers = run.children()
        try:
            yield run, workers
        finally:
            for process in (run, *workers):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_run_leaves_no_workers_and_resumes_with_nothing_lost_or_doubled(source, target):
    with under_way(source, target) as (run, workers):
        run.send_signal(signal.SIGSTOP)
        assert "another run is writing" in batch(source, target).stderr
        run.kill()
        wait_for(lambda: all(map(has_ended, workers)))
    before = target.read_bytes()
    assert before.count(b"\n") < 16
    assert batch(source, target).returncode == 0
    assert target.read_bytes().startswith(before)
    assert [(row["line"], row["seed"]) for row in records(target)] == list(enumerate(TOPICS * 4, 1))


def test_a_killed_worker_ends_the_run_with_a_message(source, target):
    with under_way(source, target) as (run, workers):
        for worker in workers:
            worker.kill()
        assert "run the same command again" in run.communicate(timeout=60)[1]


def test_output_cut_at_any_byte_resumes(target):
    rows = [Row(1, "Кот\u2028\ud800"), Row(3, "Снег")]
    answer = {"poem": "стих"}
    whole = b"".join(encode(row, answer) for row in rows)
    for cut in range(len(whole) + 1):
        target.write_bytes(whole[:cut])
        with open_output(target, rows, resume=True, overwrite=False) as output:
            assert output.rows == whole[:cut].count(b"\n")
            for row in rows[output.rows :]:
                output.write(row, answer)
        assert target.read_bytes() == whole
    assert [row["seed"] for row in records(target)] == [row.topic for row in rows]


OTHER_JOB = encode(Row(1, TOPICS[0], {"poet": "fet", "effort": "normal"}), {"poem": "стих"})


@pytest.mark.parametrize("content", [b"my notes", b"my notes\n", OTHER_JOB])
def test_another_file_is_not_touched(source, target, content):
    target.write_bytes(content)
    assert "--overwrite" in refusal(source, target)
    assert target.read_bytes() == content


def test_overwrite_starts_afresh(target):
    rows = [Row(1, "Кот")]
    target.write_bytes(encode(rows[0], {"poem": "стих"}))
    with open_output(target, rows, resume=False, overwrite=False) as output:
        assert (output.rows, target.read_bytes()) == (0, b"")


def test_a_wrong_command_is_refused_before_any_work(source, target, monkeypatch):
    monkeypatch.delenv("INPUT", raising=False)
    assert "INPUT and OUTPUT" in refusal()
    assert "is the input" in refusal(source, source, "--overwrite")
    assert "unknown poet" in refusal(source, target, "--poet", "nobody")
    assert "feet must be" in refusal(source, target, "--feet", "9")
    assert not target.exists()


def test_a_dask_cluster_writes_the_same_poems(source, target, composer):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        run = batch(source, target, "--scheduler", cluster.scheduler_address, "--random-seed", "1")
        assert cluster.scheduler.n_tasks == len(TOPICS)
    assert run.returncode == 0, run.stderr
    poems = [composer.write(topic, effort="fast", feet=3, random_seed=1).text for topic in TOPICS]
    assert [row["poem"] for row in records(target)] == poems
