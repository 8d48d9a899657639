"""Speaks the contest's HTTP interface to a solution, with a deadline on each whole exchange."""

import json
import socket
import ssl
import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple
from urllib.parse import quote as quote_path
from urllib.parse import urlsplit

from composer.contest.process import Process
from composer.contest.rules import PORT, Limits
from composer.contest.verdicts import MAX_ANSWER_BYTES, Rejection, Verdict, quote, read_answer
from composer.errors import RequestError

JSON = "application/json"
LOCALHOST = "127.0.0.1"
# Linux delivers this address to a server on all interfaces, and not to one on localhost.
OTHER_INTERFACE = "127.0.0.2" if sys.platform == "linux" else LOCALHOST
POLL_SECONDS = 0.05
DEATH_SECONDS = 0.5  # a connection breaks a moment before its process is seen to end


class Response(NamedTuple):
    status: int
    media_type: str
    body: bytes


class Client:
    """A server at `url`; with `process`, one that the judge started."""

    def __init__(self, url: str, limits: Limits, process: Process | None = None) -> None:
        self._url, self._limits, self._process = urlsplit(url), limits, process
        try:
            self._port = self._url.port or (443 if self._url.scheme == "https" else 80)
            self._host = (self._url.hostname or "").encode("idna").decode()
        except ValueError as error:
            raise RequestError(f"{url} is not a valid URL: {error}") from error
        if not self._host:
            raise RequestError(f"{url} is not a valid URL: it has no host")

    @classmethod
    def of(cls, process: Process, limits: Limits) -> "Client":
        """Reach a started solution as another machine would: not through localhost."""
        return cls(f"http://{OTHER_INTERFACE}:{PORT}", limits, process)

    def wait_until_ready(self) -> None:
        """Return once /ready answers 200."""
        deadline = time.monotonic() + self._limits.ready_seconds
        last = "nothing"
        while (left := deadline - time.monotonic()) > 0:
            try:
                status = self._exchange("/ready", min(left, self._limits.generate_seconds)).status
                if status == 200:
                    return
                last = f"status {status}"
            except (OSError, HTTPException) as error:
                last = str(error) or type(error).__name__
                self._check_interfaces()
            self._pause(POLL_SECONDS)
        waited = f"/ready was not 200 within {self._limits.ready_seconds:g} s"
        raise Rejection(Verdict.NEVER_READY, f"{waited}; last seen: {last}")

    def generate(self, poet: str, topic: str) -> str:
        """A poem that keeps the contest's rules."""
        request = json.dumps({"seed": topic}, ensure_ascii=False).encode()
        seconds = self._limits.generate_seconds
        try:
            response = self._exchange(f"/generate/{poet}", seconds, request)
        except TimeoutError as error:
            self._pause(0)
            raise Rejection(Verdict.TOO_SLOW, f"no whole answer within {seconds:g} s") from error
        except (OSError, HTTPException) as error:
            self._pause(DEATH_SECONDS)
            raise Rejection(Verdict.NO_RESPONSE, str(error)) from error
        if response.status != 200:
            raise Rejection(Verdict.STATUS, f"answer: {quote(response.body)}", response.status)
        if response.media_type != JSON:
            raise Rejection(Verdict.CONTENT_TYPE, f"{response.media_type}, where {JSON} is due")
        return read_answer(response.body)["poem"]

    def _pause(self, seconds: float) -> None:
        """Wait, but reject a solution that has ended."""
        if self._process is None:
            time.sleep(seconds)
        elif (status := self._process.wait(seconds)) is not None:
            raise Rejection(Verdict.EXITED, f"the entry point ended with status {status}")

    def _check_interfaces(self) -> None:
        # In this order, a server that opens its port between the two tries is not blamed.
        if self._process and self._listens_on(LOCALHOST) and not self._listens_on(self._host):
            raise Rejection(Verdict.LOCALHOST, f"listen on 0.0.0.0:{PORT}, not on {LOCALHOST}")

    def _listens_on(self, host: str) -> bool:
        try:
            self._connect(host, self._limits.generate_seconds).close()
        except OSError as error:
            return isinstance(error, TimeoutError) and host != LOCALHOST  # a full queue
        return True

    def _connect(self, host: str, seconds: float) -> socket.socket:
        if self._process is None:
            return socket.create_connection((host, self._port), seconds)
        connection = self._process.new_socket(seconds)
        try:
            connection.settimeout(seconds)
            connection.connect((host, self._port))
        except OSError:
            connection.close()
            raise
        return connection

    def _exchange(self, path: str, seconds: float, body: bytes | None = None) -> Response:
        deadline = time.monotonic() + seconds
        with self._connect(self._host, seconds) as connection, connection.dup() as handle:
            # A socket's timeout is for one read: an answer that drips would never reach it.
            alarm = threading.Timer(deadline - time.monotonic(), _hang_up, [handle])
            alarm.start()
            try:
                return self._request(connection, path, body)
            finally:
                alarm.cancel()
                if time.monotonic() >= deadline:
                    raise TimeoutError("timed out")

    def _request(self, connection: socket.socket, path: str, body: bytes | None) -> Response:
        if self._url.scheme == "https":
            context = ssl.create_default_context()
            connection = context.wrap_socket(connection, server_hostname=self._host)
        with closing(HTTPConnection(self._host, self._port)) as http:
            http.sock = connection
            target = quote_path(self._url.path.rstrip("/") + path, safe="/%")
            http.request("POST" if body else "GET", target, body, {"Content-Type": JSON})
            with http.getresponse() as response:
                answer = response.read(MAX_ANSWER_BYTES + 1)
                return Response(response.status, response.headers.get_content_type(), answer)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
