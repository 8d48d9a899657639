"""The Falcon app: its routes, and the one shape of its errors."""

import traceback
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import falcon
from falcon.asgi import App, Request, Response

from composer.composing.composer import Composer
from composer.errors import RequestError, UnknownPoetError, VerseError
from composer.web import bodies
from composer.web.monitoring import Monitor, log
from composer.web.openapi import description
from composer.web.reference import Reference
from composer.web.writing import Writing

PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class PromptApp(App):
    """Falcon waits for a body's first bytes before it routes, where none of our limits apply."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:  # type: ignore[override]
        ahead = [{"type": "http.request", "body": b"", "more_body": True}]

        async def receive_empty_first() -> Any:
            return ahead.pop() if ahead else await receive()

        await super().__call__(scope, receive_empty_first, send)


class Document:
    """JSON that never changes."""

    def __init__(self, value: object) -> None:
        self._value = value

    async def on_get(self, req: Request, resp: Response) -> None:
        bodies.send(resp, self._value)

    on_head = on_get


class PageFile:
    """A file of static/, kept in memory."""

    def __init__(self, name: str) -> None:
        self._data = files(__package__).joinpath("static", name).read_bytes()
        self._type = f"{MEDIA_TYPES[PurePath(name).suffix]}; charset=utf-8"

    async def on_get(self, req: Request, resp: Response) -> None:
        resp.data, resp.content_type = self._data, self._type
        resp.set_headers(PAGE_HEADERS)

    on_head = on_get


def create_app(composer: Composer, contest_effort: str) -> App:
    """A worker takes connections only after its first poem, so /ready has nothing to check."""
    monitor, writing, reference = Monitor(), Writing(composer, contest_effort), Reference(composer)
    app = PromptApp(middleware=[monitor])
    app.add_route("/ready", Document({"ready": True}))
    app.add_route("/generate/{poet_id}", writing, suffix="contest")
    app.add_route("/api/write", writing)
    for name in ("poets", "scan", "rhymes"):
        app.add_route(f"/api/{name}", reference, suffix=name)
    app.add_route("/openapi.json", Document(description()))
    app.add_route("/metrics", monitor)
    app.add_route("/", PageFile("index.html"))
    for file in files(__package__).joinpath("static").iterdir():
        if PurePath(file.name).suffix in MEDIA_TYPES:
            app.add_route(f"/static/{file.name}", PageFile(file.name))
    app.set_error_serializer(_send_error)
    app.add_error_handler(Exception, _explain)
    return app


def _send_error(req: falcon.Request, resp: Any, error: falcon.HTTPError) -> None:
    bodies.send(resp, {"error": error.description or HTTPStatus(error.status_code).phrase.lower()})


async def _explain(req: Request, resp: Any, error: Exception, params: dict[str, Any]) -> None:
    if isinstance(error, UnknownPoetError):
        raise falcon.HTTPNotFound(description=str(error))
    if isinstance(error, RequestError):
        raise falcon.HTTPBadRequest(description=str(error))
    # Any other message than ours may quote the topic.
    reason = error if isinstance(error, VerseError) else type(error).__name__
    log.error("%s%s", "".join(traceback.format_tb(error.__traceback__)), reason)
    raise falcon.HTTPInternalServerError(description="the server failed; its log has the cause")
