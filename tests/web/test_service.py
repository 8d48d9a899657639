import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from composer.contest.rules import poem_fault
from composer.files import shipped_models
from composer.web.service import split_cpus

HEAD = b"POST /generate/blok HTTP/1.1\r\nHost: test\r\nContent-Length: 12\r\n"


def generate(client, **fields):
    return client.post("/generate/pushkin", json={"seed": "Осенний лес"} | fields)


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.load(response)


@contextmanager
def only(worker, server):
    """Pauses the other workers, so that this one takes every connection."""
    with ExitStack() as stack:
        for other in map(psutil.Process, set(server.workers) - {worker}):
            other.suspend()
            stack.callback(other.resume)
        yield


@pytest.mark.parametrize(
    ("cpus", "workers", "expected"),
    [(1, None, (1, 1)), (4, None, (1, 4)), (6, None, (2, 3)), (16, None, (4, 4)), (8, 3, (3, 2))],
)
def test_cpus_are_split_without_oversubscription(cpus, workers, expected):
    assert split_cpus(cpus, workers) == expected


def test_the_master_has_no_thread_for_a_fork_to_lose(server):
    assert psutil.Process(server.process.pid).num_threads() == 1


def test_workers_agree_on_a_seed_and_differ_without_one(server, client):
    seeded, seeds = set(), set()
    for worker in server.workers:
        with only(worker, server):
            seeded.add(generate(client, random_seed=5).json()["poem"])
            poems = client.post("/api/write", json={"topic": "лес", "effort": "fast"}).json()
            seeds.add(poems["poems"][0]["random_seed"])
        assert server.requests()[-1]["worker"] == worker
    assert (len(seeded), len(seeds)) == (1, 2)


def test_metrics_add_up_all_workers(server, client):
    def count():
        families = text_string_to_metric_families(client.get("/metrics").text)
        samples = [sample for family in families for sample in family.samples]
        return sum(one.value for one in samples if one.labels == {"route": "/", "status": "200"})

    before = count()
    for worker in server.workers:
        with only(worker, server):
            client.get("/")
    assert count() == before + 2


def test_logs_have_timings_and_no_topics(server, client):
    client.post("/generate/secret?secret", json={"seed": "secret"})
    client.get("/secret")
    generate(client, seed="secret тайна")
    entry = server.requests()[-1]
    assert (entry["status"], entry["poet"]) == (200, "pushkin")
    assert entry["ms"] > entry["queue_ms"] >= 0
    for text in (server.log(), client.get("/metrics").text):
        assert "secret" not in text and "тайна" not in text


def test_idle_and_slow_connections_hold_up_nobody_and_are_closed(server, client):
    with ExitStack() as stack:
        connections = [stack.enter_context(server.connect()) for _ in range(200)]
        silent, half_headers, no_body, half_body = (connections[kind::4] for kind in range(4))
        for connection in no_body:
            connection.sendall(HEAD + b"\r\n")
        for connection in half_headers:
            connection.sendall(HEAD)
        for connection in half_body:
            connection.sendall(HEAD + b'\r\n{"seed"')
        assert generate(client).status_code == 200
        half_body[0].sendall(b': ""}')  # still open, so the poem did not wait for it to be closed
        assert answer_on(half_body[0])[0] == 200
        assert answer_on(half_body[1]) == (408, {"error": "the body did not arrive within 10 s"})
        assert answer_on(no_body[0])[0] == 408
        assert silent[0].recv(1) == half_headers[0].recv(1) == b""


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    with server.connect() as connection:
        connection.sendall(HEAD.replace(b"12", b"1000000000") + b"\r\n")
        assert answer_on(connection)[0] == 413


def test_broken_http_gets_json(server):
    with server.connect() as connection:
        connection.sendall(b"good morning\r\n\r\n")
        status, body = answer_on(connection)
    assert status == 400 and "not valid HTTP" in body["error"]


def test_a_crowd_gets_poems_or_is_told_when_to_return(start_server):
    server = start_server("--workers", "1", "--effort", "best")
    server.wait_for_workers(1)
    with server.client() as client, ThreadPoolExecutor(32) as pool:
        responses = list(pool.map(lambda _: generate(client), range(32)))
        assert {response.status_code for response in responses} == {200, 503}
        for response in responses:
            if response.status_code == 200:
                assert poem_fault(response.json()["poem"]) is None
            else:
                assert int(response.headers["Retry-After"]) >= 1
                assert "busy" in response.json()["error"]
        assert client.post("/api/write", json={"topic": "", "effort": "fast"}).status_code == 200


def test_a_killed_worker_is_replaced_and_sigterm_lets_a_request_finish(start_server):
    server = start_server("--workers", "1", "--effort", "fast")
    os.kill(*server.wait_for_workers(1), signal.SIGKILL)
    server.wait_for_workers(2)
    with server.connect() as idle, server.connect() as busy:
        busy.sendall(HEAD + b"Expect: 100-continue\r\n\r\n")
        assert busy.recv(100).startswith(b"HTTP/1.1 100")  # the request is now in flight
        server.process.terminate()
        assert idle.recv(1) == b""  # and the worker is now stopping
        busy.sendall(b'{"seed": ""}')
        status, body = answer_on(busy)
    assert status == 200 and poem_fault(body["poem"]) is None
    assert server.process.wait(60) == 0


@pytest.mark.parametrize("name", ["network/step.onnx", "poets/fet/ngrams.arpa"])
def test_a_damaged_model_stops_the_server_with_one_message(start_server, tmp_path, name):
    models = shutil.copytree(shipped_models(), tmp_path / "lm", copy_function=os.symlink)
    (models / name).unlink()
    (models / name).write_text("damaged")
    server = start_server("--models", models)
    assert server.process.wait(120) == 1
    [message] = server.log().splitlines()
    assert str(models / name) in message


def test_a_taken_port_gets_one_message(server, start_server):
    second = start_server("--bind", server.url.removeprefix("http://"))
    assert second.process.wait(60) == 1
    [message] = second.log().splitlines()
    assert "cannot listen" in message and "in use" in message
