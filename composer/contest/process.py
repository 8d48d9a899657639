"""A running solution: the end of its output, a watch on its memory, and its certain stop."""

import os
import signal
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from composer.contest.rules import GB
from composer.contest.verdicts import Rejection, Verdict

KEPT_OUTPUT_BYTES = 8000
WATCH_SECONDS = 0.1
STOP_SECONDS = 5


class Process:
    """A command and all that it starts. `channel` leads to the launcher, in a sandbox."""

    def __init__(
        self,
        command: list[str],
        memory_gb: float,
        channel: socket.socket | None = None,
        **popen: Any,
    ) -> None:
        self._memory_gb, self._channel = memory_gb, channel
        self._output = b""
        self._out_of_memory = False
        self._stopped = threading.Event()
        self._root = psutil.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **popen,
        )
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._read, self._watch)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def output(self) -> str:
        """The end of what it wrote to stdout and stderr."""
        return self._output.decode(errors="replace").strip()

    def new_socket(self, seconds: float) -> socket.socket:
        """An unconnected socket in the solution's network."""
        if self._channel is None:
            return socket.socket()
        self._channel.settimeout(seconds)
        self._channel.send(b".")
        _, descriptors, _, _ = socket.recv_fds(self._channel, 1, 1)
        if not descriptors:
            raise ConnectionError("the sandbox has ended")
        return socket.socket(fileno=descriptors[0])

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if it is still running after `seconds`."""
        try:
            status = self._root.wait(seconds)
        except psutil.TimeoutExpired:
            status = None
        if self._out_of_memory:
            raise Rejection(Verdict.MEMORY, f"the solution took more than {self._memory_gb:g} GB")
        return status

    def stop(self) -> None:
        """End every process of the solution, and wait until they are gone."""
        if self._stopped.is_set():
            return
        self._stopped.set()
        self._kill()
        self._root.wait()
        for thread in self._threads:
            thread.join(STOP_SECONDS)
        if self._channel:
            self._channel.close()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return [*self._root.children(recursive=True), self._root]
        return []

    def _kill(self) -> None:
        for member in self._family():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        with suppress(ProcessLookupError):  # orphans, which only a sandbox keeps in the family
            os.killpg(self._root.pid, signal.SIGKILL)

    def _read(self) -> None:
        with self._root.stdout as stream:
            while chunk := stream.read1():
                self._output = (self._output + chunk)[-KEPT_OUTPUT_BYTES:]

    def _watch(self) -> None:
        limit = self._memory_gb * GB
        while not self._stopped.wait(WATCH_SECONDS):
            family = self._family()
            if _memory(family, exact=False) > limit and _memory(family, exact=True) > limit:
                self._out_of_memory = True
                self._kill()


def _memory(family: list[psutil.Process], exact: bool) -> int:
    """Resident bytes. The exact count is slower, and takes a page that workers share once."""
    total = 0
    for member in family:
        with suppress(psutil.NoSuchProcess):
            size = member.memory_info().rss
            with suppress(psutil.AccessDenied):
                size = getattr(member.memory_full_info(), "pss", size) if exact else size
            total += size
    return total


@contextmanager
def supervised(process: Process) -> Iterator[Process]:
    """Stop the process on the way out, and add its output to a rejection."""
    try:
        try:
            yield process
        finally:
            process.stop()
    except Rejection as rejection:
        rejection.add_note(f"the solution's output:\n{process.output or '(none)'}")
        raise
