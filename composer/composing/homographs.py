"""Words that can be stressed in two ways: which one a reader takes, and how surely."""

from composer.russian.accents import accents
from composer.russian.reading import Reading

LEAST_DOUBT = 0.25  # of any word that a reader could stress in another way


def doubt(reading: Reading) -> float:
    """From 0 to 1: how likely a reader who sees the word alone is to say it otherwise."""
    shares = accents().shares(reading.text)
    if all(other.stress == reading.stress for other in shares):
        return 0.0
    return LEAST_DOUBT + (1 - LEAST_DOUBT) * (1 - shares.get(reading, 0))
