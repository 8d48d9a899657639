"""Gunicorn's worker: uvicorn's event loop, on which an idle or slow connection costs no thread."""

import asyncio
import json
import os
import signal

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn_worker import UvicornWorker

from composer.web import limits
from composer.web.bodies import JSON


class Connection(H11Protocol):
    """Adds a time limit for a request's headers, and answers broken HTTP in JSON."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def on_response_complete(self) -> None:
        self._await_headers()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def send_400_response(self, msg: str) -> None:
        body = json.dumps({"error": "the request is not valid HTTP, or its headers are too long"})
        head = f"Content-Type: {JSON}\r\nContent-Length: {len(body)}\r\nConnection: close"
        if self.cycle is None or self.cycle.response_complete or not self.cycle.response_started:
            self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{head}\r\n\r\n{body}".encode())
        self.transport.close()

    def _await_headers(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(limits.RECEIVE_SECONDS, self._close_unless_serving)

    def _close_unless_serving(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


class Worker(UvicornWorker):
    """Stops if the master has been killed, so that it does not keep the port."""

    CONFIG_KWARGS = {
        "loop": "asyncio",
        "http": Connection,
        "ws": "none",
        "lifespan": "off",
        "access_log": False,
    }

    async def callback_notify(self) -> None:
        await super().callback_notify()
        if os.getppid() != self.ppid:
            signal.raise_signal(signal.SIGTERM)
