import json
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from composer.composing.poets import DATA_VARIABLE

ENTRY_POINT = Path(__file__).parents[2] / "server.py"


class Server:
    """`python server.py` on a free port of the loopback."""

    def __init__(self, folder, options):
        self.log_file = folder / "log"
        with self.log_file.open("w") as log:
            command = [sys.executable, ENTRY_POINT, "--bind", "127.0.0.1:0", *options]
            self.process = subprocess.Popen(command, stderr=log)

    def log(self):
        return self.log_file.read_text(encoding="utf-8")

    def requests(self):
        return [json.loads(line) for line in self.log().splitlines() if line.startswith("{")]

    def wait_for_workers(self, count):
        """The ids of the first `count` workers that became ready."""
        for _ in range(1200):
            ready = re.findall(r"worker (\d+) is ready at (\S+)", self.log())
            if len(ready) >= count:
                self.url = ready[0][1]
                return [int(pid) for pid, _ in ready]
            assert self.process.poll() is None, self.log()
            time.sleep(0.1)
        raise TimeoutError(self.log())

    def connect(self):
        return socket.create_connection(("127.0.0.1", httpx.URL(self.url).port), timeout=60)

    def client(self):
        """Each of its requests has a connection of its own, and so may reach any worker."""
        limits = httpx.Limits(max_keepalive_connections=0)
        return httpx.Client(base_url=self.url, timeout=60, limits=limits, trust_env=False)


@contextmanager
def running(folder, *options):
    server = Server(folder, options)
    try:
        yield server
    finally:
        server.process.terminate()
        server.process.wait(60)


@pytest.fixture(scope="session")
def data_home(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="session")
def server(tmp_path_factory, data_home):
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(DATA_VARIABLE, str(data_home))
            options = ("--workers", "2", "--effort", "fast")
            server = stack.enter_context(running(tmp_path_factory.mktemp("server"), *options))
        server.workers = server.wait_for_workers(2)
        yield server


@pytest.fixture(scope="session")
def client(server):
    with server.client() as client:
        yield client


@pytest.fixture
def start_server(tmp_path):
    """For a test that will harm its server."""
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(running(tmp_path, *options))
