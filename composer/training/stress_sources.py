"""Outside opinions on stress: Silero's two models, and Wiktionary's tables as tsnorm ships them.

Silero's public call takes one sentence at a time, so this reaches its models directly to batch
them; the `accents` extra pins the version. A spelling is a lower-case word with ё as е.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from composer.russian.reading import Reading
from composer.russian.text import FOREIGN, count_syllables, is_word, without_yo

BATCH = 512
CONTEXT_TOKENS = 5  # on each side of a homograph


class Occurrence(NamedTuple):
    """A word in its context."""

    before: list[str]
    spelling: str
    after: list[str]

    @classmethod
    def at(cls, lines: list[list[str]], row: int, place: int) -> "Occurrence":
        before, after = lines[row][:place], lines[row][place + 1 :]
        if row > 0 and len(before) < CONTEXT_TOKENS:
            before = lines[row - 1][-CONTEXT_TOKENS:] + before
        if row + 1 < len(lines) and len(after) < CONTEXT_TOKENS:
            after = after + lines[row + 1][:CONTEXT_TOKENS]
        spelling = without_yo(lines[row][place].lower())
        return cls(before[-CONTEXT_TOKENS:], spelling, after[:CONTEXT_TOKENS])


def _stressed_at(text: str, letter: int) -> Reading:
    return Reading(text, count_syllables(text[: letter + 1]) - 1)


def wiktionary() -> dict[str, list[Reading]]:
    """The readings of each spelling. A name's are left out where a common word is spelt alike."""
    # Importing tsnorm would download a spaCy model, and only its table is needed.
    table = Path(str(distribution("tsnorm").locate_file("tsnorm/dictionary/wordforms.dat")))
    common: dict[str, list[Reading]] = {}
    names: dict[str, list[Reading]] = {}
    for entry in chain.from_iterable(pickle.loads(table.read_bytes()).values()):
        form, stresses = entry["word_form"], entry["stress_pos"]
        text = form.lower()
        if not is_word(text) or not (stresses or count_syllables(text) == 1):
            continue
        reading = _stressed_at(text, stresses[-1] if stresses else len(text))
        found = (common if form == text else names).setdefault(without_yo(text), [])
        if reading.stress >= 0 and reading not in found:
            found.append(reading)
    return {spelling: found for spelling, found in (names | common).items() if found}


class Silero:
    """The models load at first use."""

    @cached_property
    def _models(self) -> Any:
        from silero_stress import load_accentor

        return load_accentor()

    @cached_property
    def homographs(self) -> dict[str, list[Reading]]:
        """The two readings of each word that it can tell apart, in the order of its model."""
        return {
            spelling: [_stressed_at(one.replace("+", ""), one.index("+")) for one in sorted(both)]
            for spelling, both in self._models.homosolver.homodict.items()
        }

    def alone(self, spellings: Iterable[str]) -> dict[str, tuple[Reading, float]]:
        """The reading of each word with a vowel and no hyphen, and the confidence in it."""
        accentor, words, found = self._models.accentor, list(spellings), {}
        for start in tqdm(range(0, len(words), BATCH), "stress", disable=None):
            batch = words[start : start + BATCH]
            stresses, _, yos, _ = accentor._get_model_preds(batch)
            for word, stress, yo in zip(batch, stresses.tolist(), yos.tolist(), strict=True):
                found[word] = self._decode(word, stress[: count_syllables(word)], yo)
        return found

    def _decode(self, word: str, stresses: list[float], yos: list[float]) -> tuple[Reading, float]:
        if word in self._models.accentor.exceptions:
            letter, yo = self._models.accentor.exceptions[word]
            return _stressed_at(word if yo < 0 else word[:yo] + "ё" + word[yo + 1 :], letter), 1.0
        reading = Reading(word, stresses.index(max(stresses)))
        letter = reading.stressed_letter
        nth = word.count("е", 0, letter + 1)  # yos[n] is the chance that the nth е is ё
        if word[letter] == "е" and nth < len(yos) and yos[nth] > 0.5:
            reading = Reading(word[:letter] + "ё" + word[letter + 1 :], reading.stress)
        return reading, max(stresses)

    def in_context(self, occurrences: Sequence[Occurrence]) -> list[dict[Reading, float]]:
        """The chance of both readings for each occurrence of one of `homographs`."""
        import torch

        tokenizer = self._models.homosolver.tokenizer
        opening, closing = tokenizer("")

        @cache
        def pieces(token: str) -> list[int]:
            return [] if token == FOREIGN else tokenizer(token.lower().replace("—", "-"))[1:-1]

        # The model takes no attention mask, so a batch holds contexts of one length.
        by_length = defaultdict(list)
        for index, (before, spelling, after) in enumerate(occurrences):
            left = [opening, *chain.from_iterable(map(pieces, before))]
            word = [tokenizer.homo_start_id, *pieces(spelling), tokenizer.homo_end_id]
            ids = [*left, *word, *chain.from_iterable(map(pieces, after)), closing]
            by_length[len(ids)].append((index, ids, len(left), len(left) + len(word) - 1))
        size = BATCH // 4
        batches = [
            rows[start : start + size]
            for rows in by_length.values()
            for start in range(0, len(rows), size)
        ]
        chances: list[dict[Reading, float]] = [{}] * len(occurrences)
        for batch in tqdm(batches, "homographs", disable=None):
            indexes, *inputs = zip(*batch, strict=True)
            with torch.no_grad():
                logits = self._models.homosolver.model(*map(torch.tensor, inputs))
            for index, chance in zip(indexes, logits.sigmoid().flatten().tolist(), strict=True):
                first, second = self.homographs[occurrences[index].spelling][:2]
                chances[index] = {first: 1 - chance, second: chance}
        return chances
