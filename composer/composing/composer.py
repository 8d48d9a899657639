"""The library's way in."""

import secrets
from dataclasses import fields
from pathlib import Path
from typing import Any, overload

from composer.composing.models import Models
from composer.composing.poem import Poem
from composer.composing.poets import Poet
from composer.composing.request import Request
from composer.composing.tuning import Tuning
from composer.composing.writer import Writer
from composer.errors import RequestError
from composer.files import shipped_models


class Composer:
    """Loads the models once and writes any number of poems, from any number of threads.

    `models` is a folder made by `verse train`. `threads` is how many CPUs one poem may use.
    """

    def __init__(
        self,
        models: Path | str | None = None,
        threads: int | None = None,
        tuning: Tuning | None = None,
    ) -> None:
        self.models = Models(Path(models) if models else shipped_models(), threads)
        self.tuning = tuning or Tuning()

    def poets(self) -> list[Poet]:
        return self.models.poets.all()

    @overload
    def write(
        self, topic: str, poet: str = ..., *, variants: None = None, **options: Any
    ) -> Poem: ...

    @overload
    def write(
        self, topic: str, poet: str = ..., *, variants: int, **options: Any
    ) -> list[Poem]: ...

    def write(
        self, topic: str, poet: str = "pushkin", *, variants: int | None = None, **options: Any
    ) -> Poem | list[Poem]:
        """A poem, or a list of `variants` different ones. The options are Request's fields."""
        for name in options.keys() - {field.name for field in fields(Request)}:
            raise RequestError(f"unknown option {name!r}")
        poems = self.answer(Request(topic, poet, variants=variants, **options))
        return poems[0] if variants is None else poems

    def answer(self, request: Request) -> list[Poem]:
        seed = secrets.randbelow(10**9) if request.random_seed is None else request.random_seed
        writer = Writer(self.models, request, self.tuning, seed)
        return [writer.write() for _ in range(request.variants or 1)]
