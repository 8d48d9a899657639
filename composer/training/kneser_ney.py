"""Estimates an interpolated Kneser-Ney model and writes it as ARPA, which KenLM loads."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # lmplz's, for a text too small to estimate them from

Gram = tuple[str, ...]


def write_arpa(sentences: Iterable[Sequence[str]], path: Path, min_counts: Sequence[int]) -> None:
    """A model of order len(min_counts). An n-gram seen less often than its minimum is
    left out, and its share goes to the shorter ones. The minimums must not decrease."""
    seen = _count(sentences, len(min_counts))
    vocabulary = sum(count >= min_counts[0] for count in seen[0].values()) + 1
    chances: list[dict[Gram, float]] = []
    backoffs: dict[Gram, float] = {}
    shorter: dict[Gram, float] = {(): 1 / vocabulary}
    for order, minimum in enumerate(min_counts):
        counts = _adjusted(seen, order)
        discounts = _discounts(counts.values())
        totals: Counter[Gram] = Counter()
        spent: dict[Gram, float] = defaultdict(float)
        kept: dict[Gram, float] = {}
        for gram, count in counts.items():
            totals[gram[:-1]] += count
            if seen[order][gram] >= minimum:
                kept[gram] = count - discounts[min(count, 3) - 1]
                spent[gram[:-1]] += kept[gram]
        backoffs |= {context: 1 - spent[context] / totals[context] for context in spent}
        shorter = {
            gram: count / totals[gram[:-1]] + backoffs[gram[:-1]] * shorter[gram[1:]]
            for gram, count in kept.items()
        }
        chances.append(shorter)
    chances[0] |= {(UNKNOWN,): backoffs[()] / vocabulary, (START,): 1.0}
    path.write_bytes(_format(chances, backoffs).encode())


def _count(sentences: Iterable[Sequence[str]], orders: int) -> list[Counter[Gram]]:
    seen: list[Counter[Gram]] = [Counter() for _ in range(orders)]
    for sentence in sentences:
        words = (START, *sentence, END)
        for order, counts in enumerate(seen):
            counts.update(zip(*(words[skip:] for skip in range(order + 1)), strict=False))
    del seen[0][START,]
    return seen


def _adjusted(seen: list[Counter[Gram]], order: int) -> Counter[Gram]:
    """Below the top order, an n-gram counts once for each different word that it follows."""
    if order == len(seen) - 1:
        return seen[order]
    counts = Counter(gram[1:] for gram in seen[order + 1])
    counts.update({gram: count for gram, count in seen[order].items() if gram[0] == START})
    return counts


def _discounts(counts: Iterable[int]) -> tuple[float, ...]:
    """Chen and Goodman's three, for n-grams seen once, twice and more."""
    times = Counter(counts)
    if not all(times[count] for count in (1, 2, 3)):
        return FALLBACK_DISCOUNTS
    ratio = times[1] / (times[1] + 2 * times[2])
    found = tuple(n - (n + 1) * ratio * times[n + 1] / times[n] for n in (1, 2, 3))
    return found if all(0 < value <= n for n, value in enumerate(found, 1)) else FALLBACK_DISCOUNTS


def _format(chances: list[dict[Gram, float]], backoffs: dict[Gram, float]) -> str:
    rows = ["\\data\\", *(f"ngram {n}={len(grams)}" for n, grams in enumerate(chances, 1))]
    for order, grams in enumerate(chances, 1):
        rows.append(f"\n\\{order}-grams:")
        for gram in sorted(grams):
            backoff = f"\t{math.log10(backoffs[gram]):.2f}" if gram in backoffs else ""
            rows.append(f"{math.log10(grams[gram]):.2f}\t{' '.join(gram)}{backoff}")
    return "\n".join([*rows, "\n\\end\\\n"])
