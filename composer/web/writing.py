"""The endpoints that write poems: the contest's and the API's."""

import math
from dataclasses import fields, replace
from typing import Any

from falcon import asgi

from composer.composing.composer import Composer
from composer.composing.poem import Poem
from composer.composing.request import NAMED_FORMS, Request
from composer.composing.tuning import DEFAULT_DEADLINE
from composer.contest.rules import MAX_TOPIC_LENGTH
from composer.errors import RequestError
from composer.web import bodies, limits
from composer.web.queueing import Queue

FIELDS = {field.name: object for field in fields(Request)}  # Request checks their values
SHORTEST_DEADLINE = 0.01


class Writing:
    """POST /generate/{poet_id} and POST /api/write, which share one queue."""

    def __init__(self, composer: Composer, contest_effort: str) -> None:
        self._composer, self._contest_effort = composer, contest_effort
        self._queue = Queue(seconds_per_unit=0.1)

    async def on_post_contest(self, req: asgi.Request, resp: asgi.Response, poet_id: str) -> None:
        """Fields that the contest does not define are ignored, but for random_seed."""
        body = await bodies.read_object(req)
        poet = self._composer.models.poets[poet_id]
        request = Request(
            _contest_topic(body),
            poet.id,
            effort=self._contest_effort,
            random_seed=body.get("random_seed"),
        )
        [poem] = await self._write(request, req)
        bodies.send(resp, {"poem": poem.text})

    async def on_post(self, req: asgi.Request, resp: asgi.Response) -> None:
        body = await bodies.read_object(req)
        bodies.check_fields(body, FIELDS, required="topic")
        if isinstance(body.get("keep"), dict):
            body["keep"] = {_line_number(key): line for key, line in body["keep"].items()}
        poems = await self._write(Request(**body), req)
        bodies.send(resp, {"poems": [poem.to_json() for poem in poems]})

    async def _write(self, request: Request, req: asgi.Request) -> list[Poem]:
        poet = self._composer.models.poets[request.poet]  # an unknown one need not queue
        req.context.noted.update(poet=poet.id, effort=request.effort)

        def job(waited: float) -> list[Poem]:
            req.context.noted["queue_ms"] = round(1000 * waited)
            return self._composer.answer(replace(request, deadline=deadline(request, waited)))

        return await self._queue.run(job, work(request))


def work(request: Request) -> int:
    """The request's size in quatrains at `fast` effort; refuses one that is too large."""
    variants, quatrains = request.variants or 1, _quatrains(request)
    units = variants * quatrains * limits.EFFORT_WORK[request.effort]
    if units > limits.WORK:
        most = limits.WORK // limits.EFFORT_WORK[request.effort]
        raise RequestError(
            f"this asks for {variants * quatrains} quatrains in all; the limit at effort "
            f"{request.effort} is {most}: ask for fewer variants or stanzas, or less effort"
        )
    return units


def deadline(request: Request, waited: float) -> float:
    """Seconds for each poem. Waiting comes out of the spare time, then out of the poems' own."""
    variants = request.variants or 1
    own = request.deadline or DEFAULT_DEADLINE * _quatrains(request)
    own = min(own, limits.WRITING_SECONDS / variants)
    spare = 0.0 if request.deadline else limits.ANSWER_SECONDS - DEFAULT_DEADLINE
    return max(SHORTEST_DEADLINE, own - max(0.0, waited - spare) / variants)


def _quatrains(request: Request) -> int:
    scheme = "".join(NAMED_FORMS[request.form].parts) if request.form else request.scheme
    lines = request.stanzas * (len(scheme) if scheme else 4)
    return math.ceil(max(lines, sum(map(str.isalpha, request.acrostic or ""))) / 4)


def _contest_topic(body: dict[str, Any]) -> str:
    if "seed" not in body:
        raise RequestError('seed is missing: send {"seed": "the topic"}')
    if not isinstance(seed := body["seed"], str):
        raise RequestError("seed must be a string")
    if len(seed) > MAX_TOPIC_LENGTH:
        raise RequestError(f"seed has {len(seed):,} characters; the limit is {MAX_TOPIC_LENGTH:,}")
    return seed


def _line_number(key: str) -> int:
    if not (key.isascii() and key.isdigit() and len(key) <= 3):
        raise RequestError(f"keep must map line numbers to lines; {key[:50]!r} is not one")
    return int(key)
