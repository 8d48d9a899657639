"""A word as it is pronounced."""

from typing import NamedTuple

from composer.russian.text import ACUTE, VOWELS, count_syllables


class Reading(NamedTuple):
    """A lower-case word with its ё, and its stressed syllable from 0 (-1 without a vowel)."""

    text: str
    stress: int

    @classmethod
    def parse(cls, marked: str) -> "Reading":
        """The inverse of `marked`. Without a mark the stress falls on ё or the only vowel."""
        text = marked.replace(ACUTE, "")
        if ACUTE in marked:
            return cls(text, count_syllables(marked[: marked.rindex(ACUTE)]) - 1)
        return cls(text, count_syllables(text[: text.rfind("ё") + 1] or text) - 1)

    @property
    def syllables(self) -> int:
        return count_syllables(self.text)

    @property
    def stressed_letter(self) -> int:
        """The index in `text` of the stressed vowel, or -1."""
        vowels = [index for index, letter in enumerate(self.text) if letter in VOWELS]
        return vowels[self.stress] if vowels else -1

    @property
    def marked(self) -> str:
        """The text with U+0301 after the stressed vowel."""
        after = self.stressed_letter + 1
        return self.text[:after] + ACUTE + self.text[after:] if after else self.text
