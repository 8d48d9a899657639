"""JSON in and out. A body is read as UTF-8 JSON whatever its content type says."""

import asyncio
import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import falcon
from falcon.asgi import Request, Response

from composer.errors import RequestError
from composer.web import limits

JSON = "application/json; charset=utf-8"
_TYPE_NAMES = {str: "a string", int: "a whole number"}


def send(response: Response, value: object) -> None:
    """Make `value` the response's body."""
    response.content_type = JSON
    # Half a surrogate pair may be quoted from a request; this turns it back into a JSON escape.
    response.data = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


async def read_object(request: Request, most_bytes: int = limits.BODY_BYTES) -> dict[str, Any]:
    """The body's fields. A field that is null counts as left out."""
    too_deep = RequestError(f"the JSON is nested deeper than the limit of {limits.JSON_DEPTH}")
    body = await _read(request, most_bytes)
    try:
        value = json.loads(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RequestError("the body is not in UTF-8") from None
    except ValueError as error:
        raise RequestError(f"the body is not valid JSON: {error}") from None
    except RecursionError:
        raise too_deep from None
    if _is_deeper(value, limits.JSON_DEPTH):
        raise too_deep
    if not isinstance(value, dict):
        raise RequestError("the body must be a JSON object")
    return {name: field for name, field in value.items() if field is not None}


def check_fields(body: dict[str, Any], types: Mapping[str, type], required: str) -> None:
    """Refuse a body with a missing, unknown or mistyped field. `object` stands for any type."""
    if required not in body:
        raise RequestError(f"{required} is missing")
    for name, value in body.items():
        if name not in types:
            raise RequestError(f"unknown field {name[:50]!r}; the fields are: {', '.join(types)}")
        if types[name] not in (object, type(value)):
            raise RequestError(f"{name} must be {_TYPE_NAMES[types[name]]}")


async def _read(request: Request, most_bytes: int) -> bytes:
    too_large = falcon.HTTPError(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        description=f"the body is over the limit of {most_bytes:,} bytes",
    )
    if (request.content_length or 0) > most_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(limits.RECEIVE_SECONDS):
            async for chunk in request.stream:
                body += chunk
                if len(body) > most_bytes:
                    raise too_large
    except TimeoutError:
        raise falcon.HTTPError(
            HTTPStatus.REQUEST_TIMEOUT,
            description=f"the body did not arrive within {limits.RECEIVE_SECONDS} s",
        ) from None
    return bytes(body)


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    members = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(member, depth - 1) for member in members)
