"""The ways in which a solution fails, and the reading of a solution's answer."""

import json
from enum import StrEnum
from typing import Any

from composer.contest.rules import poem_fault

MAX_ANSWER_BYTES = 2**20
QUOTED_CHARACTERS = 1200


class Verdict(StrEnum):
    """The words after "error: ". Nothing that a solution wrote is ever part of them."""

    BAD_ZIP = "bad zip archive"
    UNSAFE_ARCHIVE = "unsafe archive"
    TOO_LARGE = "archive too large"
    NO_METADATA = "missing metadata"
    BAD_METADATA = "invalid metadata"
    EXITED = "solution exited"
    MEMORY = "memory limit exceeded"
    NEVER_READY = "never ready"
    LOCALHOST = "listening on localhost only"
    TOO_SLOW = "too slow"
    NO_RESPONSE = "no response"
    STATUS = "generate status"
    CONTENT_TYPE = "wrong content type"
    INVALID_JSON = "invalid json"
    POEM_FORMAT = "incorrect poem format"
    NO_OUTPUT = "missing output"
    POEM_COUNT = "wrong number of poems"


class Rejection(Exception):
    """A solution has failed. Only `verdict` may be shown for a hidden topic."""

    def __init__(self, verdict: Verdict, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.verdict = f"error: {verdict}" if status is None else f"error: {verdict} {status}"

    @property
    def details(self) -> list[str]:
        """The reason, then the notes that were added on the way up: the topic, the output."""
        return [str(self), *getattr(self, "__notes__", ())]


def quote(answer: bytes) -> str:
    """The beginning of an answer, for a message."""
    return answer.decode(errors="replace")[:QUOTED_CHARACTERS]


def read_answer(answer: bytes) -> dict[str, Any]:
    """The JSON object of one answer, whose "poem" keeps the contest's rules."""
    if len(answer) > MAX_ANSWER_BYTES:
        raise Rejection(Verdict.POEM_FORMAT, f"the answer is over {MAX_ANSWER_BYTES} bytes")
    try:
        fields = json.loads(answer.decode())
        json.dumps(fields, ensure_ascii=False).encode()  # half a surrogate pair is not text
    except (ValueError, RecursionError) as error:
        raise Rejection(Verdict.INVALID_JSON, f"{error}\nanswer: {quote(answer)}") from error
    poem = fields.get("poem") if isinstance(fields, dict) else None
    if not isinstance(poem, str):
        raise Rejection(Verdict.POEM_FORMAT, f'no "poem" string in the answer: {quote(answer)}')
    if fault := poem_fault(poem):
        raise Rejection(Verdict.POEM_FORMAT, f"{fault}:\n{poem[:QUOTED_CHARACTERS]}")
    return fields
