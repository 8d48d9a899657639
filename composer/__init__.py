"""Russian verse on any topic, in a classic poet's voice."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from composer.errors import ModelError, RequestError, UnknownPoetError, VerseError

if TYPE_CHECKING:
    from composer.composing.composer import Composer
    from composer.composing.poem import Poem
    from composer.composing.rhyme_finder import rhymes
    from composer.prosody.scansion import scan
    from composer.training.learn import learn

__all__ = [
    "Composer",
    "ModelError",
    "Poem",
    "RequestError",
    "UnknownPoetError",
    "VerseError",
    "learn",
    "rhymes",
    "scan",
]

# Imported on first use, so that scanning a line does not pay for loading the network's runtime.
_HOMES = {
    "Composer": "composing.composer",
    "Poem": "composing.poem",
    "learn": "training.learn",
    "rhymes": "composing.rhyme_finder",
    "scan": "prosody.scansion",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'composer' has no attribute {name!r}")
    return getattr(import_module(f"composer.{_HOMES[name]}"), name)
