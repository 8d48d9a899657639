import kenlm
import numpy as np

from composer.composing.automaton import Automaton

class Search:
    def __init__(
        self,
        words: np.ndarray,
        choices: np.ndarray,
        plan: np.ndarray,
        automaton: Automaton,
        urgency: np.ndarray,
        known_verse: np.ndarray,
        poet: kenlm.Model,
        verse: kenlm.Model,
        tuning: dict[str, float],
        seed: int,
        prompt_rows: int,
        given: list[list[int]],
    ) -> None: ...
    def pending(self) -> tuple[np.ndarray, np.ndarray]: ...
    def advance(self, log_probs: np.ndarray, promises: np.ndarray, width: int) -> None: ...
    def finished(self) -> list[tuple[list[int], int, float, int]]: ...
