"""The API's description. Answers are described from their dataclasses, limits from the code's."""

import dataclasses
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from composer.composing import request, rhyme_finder
from composer.composing.poem import Poem
from composer.composing.poets import Habit
from composer.composing.tuning import EFFORTS
from composer.contest import rules
from composer.prosody.meter import METERS
from composer.prosody.scansion import Scansion
from composer.web import limits

Schema = dict[str, Any]

API_VERSION = "1"
PLAIN_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
ERRORS = {
    "400": "The request is wrong, or cannot be met. The message names the cause.",
    "404": "No such poet. The message lists the known ones.",
    "408": f"The body took more than {limits.RECEIVE_SECONDS} s to arrive.",
    "413": "The body is too large.",
    "503": "The server is busy. Try again after Retry-After seconds.",
}


def description() -> Schema:
    """OpenAPI 3.1."""
    poet = _record(id=schema_of(str), name=schema_of(str), forms=schema_of(list[Habit]))
    poet_id = {"name": "poet_id", "in": "path", "required": True, "example": "pushkin"}
    contest = _post("generate", "The contest's poem", _contest_body(), _record(poem=schema_of(str)))
    poems = _record(poems=schema_of(list[Poem]))
    scan = _body(
        {"text": "Буря мглою небо кроет,\nВихри снежные крутя"},
        text=_text("Russian verse.", limits.SCAN_CHARACTERS),
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Verse Composer", "version": API_VERSION},
        "paths": {
            "/ready": _get(
                "ready", "200 once a poem can be written", _record(ready=schema_of(bool))
            ),
            "/generate/{poet_id}": contest | {"parameters": [poet_id | {"schema": schema_of(str)}]},
            "/api/write": _post("write", "Write poems", _write_body(), poems),
            "/api/poets": _get("poets", "List the poets", _record(poets=_list(poet))),
            "/api/scan": _post(
                "scan", "Find stresses, meter and rhymes", scan, schema_of(Scansion)
            ),
            "/api/rhymes": _post(
                "rhymes", "Find a word's rhymes", _rhymes_body(), schema_of(rhyme_finder.Rhymes)
            ),
        },
        "components": {"schemas": {"Error": _record(error=schema_of(str))}},
    }


def schema_of(hint: Any) -> Schema:
    """The JSON Schema of a type annotation."""
    if hint in PLAIN_TYPES:
        return {"type": PLAIN_TYPES[hint]}
    if get_origin(hint) is list:
        return _list(schema_of(*get_args(hint)))
    if get_origin(hint) is UnionType:
        return {"anyOf": [schema_of(one) for one in get_args(hint)]}
    members = {name: schema_of(one) for name, one in get_type_hints(hint).items()}
    return {"title": hint.__name__} | _record(**members)


def _contest_body() -> Schema:
    body = _body({"seed": rules.PUBLIC_TOPICS[0]}, seed=_topic(), random_seed=_random_seed())
    return body | {"additionalProperties": True}


def _write_body() -> Schema:
    line, word = rules.MAX_LINE_LENGTH, {"type": "string"}
    body = _body(
        {"topic": rules.PUBLIC_TOPICS[1], "poet": "blok", "meter": "anapest", "effort": "fast"},
        topic=_topic(),
        poet=_text("An id from /api/poets."),
        meter=_choice("By default, one of the poet's own.", METERS),
        feet=_number("Beats in a line.", request.MIN_FEET, request.MAX_FEET),
        scheme=_text("3 to 8 letters, such as ABAB; - is an unrhymed line.", rules.MAX_LINES),
        endings=_text("m, f or d for each line: masculine, feminine, dactylic.", line),
        form=_choice("A named stanza, in place of a scheme.", request.NAMED_FORMS),
        stanzas=_number("Connected stanzas.", 1, request.MAX_STANZAS),
        include=_list(word, description="Words that must appear.", maxItems=request.MAX_INCLUDED),
        avoid=_list(word, description="Words that must not.", maxItems=request.MAX_AVOIDED),
        first_line=_text("A line to continue.", line),
        keep={
            "description": "Lines to keep, by their number from 1.",
            "type": "object",
            "propertyNames": {"pattern": "^[0-9]{1,3}$"},
            "additionalProperties": {"type": "string", "maxLength": line},
        },
        acrostic=_text("A word for the lines' first letters to spell.", line),
        effort=_choice("More time gives a better poem.", EFFORTS),
        variants=_number("How many different poems.", 1, request.MAX_VARIANTS),
        random_seed=_random_seed(),
        deadline={
            "description": "Seconds for each poem.",
            "type": "number",
            "exclusiveMinimum": 0,
            "maximum": request.MAX_DEADLINE,
        },
    )
    for field in dataclasses.fields(request.Request):
        if isinstance(field.default, str | int):
            body["properties"][field.name]["default"] = field.default
    return body


def _rhymes_body() -> Schema:
    return _body(
        {"word": "замок", "limit": 5},
        word=_text("A stress mark or ё picks one reading.", rhyme_finder.LONGEST_WORD),
        syllables={"description": "Only words of this length.", "type": "integer", "minimum": 1},
        part_of_speech=_choice("Only such words.", rhyme_finder.PARTS_OF_SPEECH),
        poet=_text("Only words that this poet used."),
        topic=_text("Only words near this in meaning.", rhyme_finder.LONGEST_TOPIC),
        limit=_number("Words in each list.", 1, rhyme_finder.LARGEST_LIMIT),
    )


def _get(name: str, summary: str, answer: Schema) -> Schema:
    responses = {"200": {"description": "Done."} | _json(answer)}
    return {"get": {"operationId": name, "summary": summary, "responses": responses}}


def _post(name: str, summary: str, body: Schema, answer: Schema) -> Schema:
    operation = _get(name, summary, answer)["get"]
    error = _json({"$ref": "#/components/schemas/Error"})
    responses = operation["responses"]
    responses |= {status: {"description": text} | error for status, text in ERRORS.items()}
    responses["503"]["headers"] = {"Retry-After": {"required": True, "schema": schema_of(int)}}
    return {"post": operation | {"requestBody": {"required": True} | _json(body)}}


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _record(**members: Schema) -> Schema:
    return {
        "type": "object",
        "properties": members,
        "required": list(members),
        "additionalProperties": False,
    }


def _body(example: Schema, **fields: Schema) -> Schema:
    """The first field is required; the others may be null or left out."""
    required, *optional = fields
    for field in (fields[name] for name in optional):
        field["type"] = [field["type"], "null"]
        field.get("enum", []).append(None)
    return _record(**fields) | {"required": [required], "examples": [example]}


def _list(items: Schema, **keywords: Any) -> Schema:
    return {"type": "array", "items": items, **keywords}


def _text(meaning: str, longest: int | None = None) -> Schema:
    return {"description": meaning, "type": "string"} | ({"maxLength": longest} if longest else {})


def _number(meaning: str, least: int, most: int) -> Schema:
    return {"description": meaning, "type": "integer", "minimum": least, "maximum": most}


def _choice(meaning: str, choices: dict[str, Any]) -> Schema:
    return {"description": meaning, "type": "string", "enum": list(choices)}


def _topic() -> Schema:
    return _text("What the poem is about.", rules.MAX_TOPIC_LENGTH)


def _random_seed() -> Schema:
    return _number("The same seed gives the same poem.", 0, request.MAX_RANDOM_SEED)
