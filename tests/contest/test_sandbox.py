"""Each guard is tried with files, processes and listeners that the test itself makes."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import pytest


@pytest.fixture
def run(verse, solution):
    """What a shell line prints when it is judged."""

    def run_line(line, *options, prepare=lambda folder: None):
        folder = solution(line)
        prepare(folder)
        result = verse("judge", folder, "--batch", *options)
        _, output = result.stdout.split("the solution's output:\n")
        return output.rpartition("\ntime: ")[0]

    return run_line


def python(code):
    return "python -c " + shlex.quote(f"exec({code!r})")


def test_the_network_is_out_of_reach(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        line = python(f"import socket; print(socket.socket().connect_ex({address}) == 0)")
        assert run(line, "--no-sandbox") == "True"
        assert run(line) == "False"


def test_the_users_files_and_variables_are_not_there(run, tmp_path, monkeypatch):
    diary = tmp_path / "diary"
    diary.write_text("file")
    monkeypatch.setenv("DIARY", "variable")
    line = f"cat {diary} link 2>/dev/null; echo $DIARY."

    def link(folder):
        (folder / "link").symlink_to(diary)

    assert run(line, "--no-sandbox", prepare=link) == "filefilevariable."
    assert run(line, prepare=link) == "."
    assert diary.stat().st_uid == os.geteuid()


def test_data_and_input_are_read_only_and_the_workspace_is_a_copy(run, tmp_path):
    (tmp_path / "data").mkdir()
    shared = tmp_path / "data" / "words"
    shared.write_text("shared\n")
    shared.chmod(0o666)
    paths = "/data/words /data/new $INPUT new /tmp/new /dev/shm/new $OUTPUT"
    line = f"cat /data/words; for f in {paths}; do touch $f 2>/dev/null && echo $f; done"
    printed = run(line, "--data", shared.parent).split()
    assert printed == ["shared", "new", "/tmp/new", "/dev/shm/new", "/output/output.txt"]
    assert not list(tmp_path.rglob("new"))


def test_the_solution_has_no_privileges(run):
    printed = run("id -un; grep -E 'CapEff|NoNewPrivs' /proc/self/status").split()
    assert printed == ["nobody", "CapEff:", "0" * 16, "NoNewPrivs:", "1"]


def test_processes_and_cores_are_limited(run):
    code = """import os, subprocess
children = []
try:
    while len(children) < 40:
        children.append(subprocess.Popen(["sleep", "60"]))
except BlockingIOError:
    print(len(children), len(os.sched_getaffinity(0)))"""
    children, cores = map(int, run(python(code), "--processes", 20, "--cpus", 1).split())
    assert 10 < children < 20
    assert cores == 1


def test_memory_is_summed_over_processes_and_shared_pages_count_once(verse, solution):
    fill, rest = "hoard = b'x' * 100 * 2**20; ", "time.sleep({})"
    fork = "os.fork(); os.fork(); "
    for code, expected in [
        (fork + fill + rest.format(60), "error: memory limit exceeded"),
        (fill + fork + rest.format(0.5), "error: missing output"),
    ]:
        folder = solution(python("import os, time; " + code))
        assert verse("judge", folder, "--batch", "--memory-gb", 0.25).stdout.startswith(expected)


def marked(mark):
    return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or ())]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize(
    ("ending", "expected"), [("exit 1", "solution exited"), ("sleep 60", "too slow")]
)
def test_a_daemon_does_not_outlive_the_run(verse, solution, ending, expected):
    mark = uuid.uuid4().hex
    daemon = f"(setsid sh -c 'touch born; sleep 60; :' {mark} >/dev/null 2>&1 &)"
    line = f"{daemon}; until [ -e born ]; do sleep 0.01; done; echo born; {ending}"
    result = verse("judge", solution(line), "--batch", "--batch-seconds", 1.5)
    assert result.stdout.startswith(f"error: {expected}")
    assert "output:\nborn\n" in result.stdout
    assert eventually(lambda: not marked(mark))


@pytest.mark.parametrize("stop", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_the_solution_ends_with_the_judge(solution, tmp_path, stop):
    mark = uuid.uuid4().hex
    folder = solution(f"setsid sh -c 'sleep 60; :' {mark}")
    command = [sys.executable, "-c", "from composer.cli.main import main; main()", "judge", folder]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as judge:
        started = eventually(lambda: marked(mark))
        stop(judge)
    assert started
    assert eventually(lambda: not marked(mark))
    if stop is subprocess.Popen.terminate:
        assert list(tmp_path.iterdir()) == [folder]


def test_locked_and_deep_folders_are_cleared_and_links_not_followed(run, tmp_path, monkeypatch):
    diary, scratch = tmp_path / "diary", tmp_path / "scratch"
    diary.touch(0o400)
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    locked = f"mkdir locked && ln -s {diary} locked/link && chmod 500 locked"
    assert run(f"{locked} && mkdir -p {'a/' * 1500} && echo made") == "made"
    assert not list(scratch.iterdir())
    assert diary.stat().st_mode & 0o777 == 0o400


def test_a_chosen_python_brings_its_packages(run):
    line = python("import importlib.util as u; print(bool(u.find_spec('only_here')))")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    next(Path("venv").glob("lib/*/site-packages")).joinpath("only_here.py").touch()
    assert run(line) == "False"
    assert run(line, "--python", "venv/bin/python") == "True"


@pytest.mark.parametrize("broken", [False, True])
def test_without_bubblewrap_the_judge_refuses(verse, solution, tmp_path, monkeypatch, broken):
    if broken:
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / "chown").symlink_to(shutil.which("chown"))
    monkeypatch.setenv("PATH", str(tmp_path))
    result = verse("judge", solution(f"echo > {tmp_path}/ran"))
    assert result.exit_code == 1
    assert ("no namespaces" if broken else "install bubblewrap") in result.stderr
    assert "--no-sandbox" in result.stderr
    assert not (tmp_path / "ran").exists()
