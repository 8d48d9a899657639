"""Turns a task's vectors into its figures, with small models trained on top of them."""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import pearsonr, spearmanr
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import KFold, train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

PENALTIES = (10.0, 100.0, 1000.0, 10000.0)  # L2, on standardised features
MLP_PENALTY_SCALE = 0.001  # an MLP's penalty is for one small batch, not for the whole split
DEV_SHARE = 0.2
QUERIES_AT_ONCE = 512

Result = dict[str, Any]


class Data(NamedTuple):
    """A row of features and a target for each item."""

    features: np.ndarray
    targets: np.ndarray

    def take(self, rows: np.ndarray) -> "Data":
        return Data(self.features[rows], self.targets[rows])


def features(vectors: list[np.ndarray]) -> np.ndarray:
    """A text's own vector; for a pair, the absolute difference and the product."""
    if len(vectors) == 1:
        return vectors[0]
    first, second = vectors
    return np.hstack([np.abs(first - second), first * second])


class Probe(NamedTuple):
    """The model on top: linear if `hidden` is 0, else an MLP with that many hidden units."""

    classifies: bool
    hidden: int
    seed: int
    folds: int

    def score(self, splits: dict[str, Data]) -> Result:
        """Test figures. The penalty is chosen on rows that are never among the tested ones."""
        truths, guesses, dev_scores, dev_sizes = [], [], [], []
        for train, dev, test in self._rounds(splits):
            models = [self._fit(train, penalty) for penalty in PENALTIES]
            scores = [self._quality(dev.targets, model.predict(dev.features)) for model in models]
            truths.append(test.targets)
            guesses.append(models[np.argmax(scores)].predict(test.features))
            dev_scores.append(max(scores))
            dev_sizes.append(len(dev.targets))
        truth, guess = np.concatenate(truths), np.concatenate(guesses)
        figures = _class_figures if self.classifies else _relatedness_figures
        return figures(truth, guess, float(np.mean(dev_scores))) | {
            "ndev": dev_sizes[0],
            "ntest": len(truth),
            "method": f"{self.folds}-fold cross-validation" if "all" in splits else "test split",
        }

    def _rounds(self, splits: dict[str, Data]) -> Iterator[tuple[Data, Data, Data]]:
        if "all" in splits:
            data = splits["all"]
            folds = KFold(self.folds, shuffle=True, random_state=self.seed)
            for rest, fold in folds.split(data.targets):
                yield *self._hold_out(data.take(rest)), data.take(fold)
        elif "dev" in splits:
            yield splits["train"], splits["dev"], splits["test"]
        else:
            yield *self._hold_out(splits["train"]), splits["test"]

    def _hold_out(self, data: Data) -> tuple[Data, Data]:
        rows = np.arange(len(data.targets))
        train, dev = train_test_split(rows, test_size=DEV_SHARE, random_state=self.seed)
        return data.take(train), data.take(dev)

    def _fit(self, data: Data, penalty: float) -> Pipeline:
        if self.hidden:
            network = MLPClassifier if self.classifies else MLPRegressor
            alpha = penalty * MLP_PENALTY_SCALE
            model = network(hidden_layer_sizes=[self.hidden], alpha=alpha, random_state=self.seed)
        else:
            model = LogisticRegression(C=1 / penalty) if self.classifies else Ridge(penalty)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return make_pipeline(StandardScaler(), model).fit(*data)

    def _quality(self, truth: np.ndarray, guess: np.ndarray) -> float:
        if self.classifies:
            return 100 * float(accuracy_score(truth, guess))
        return _correlation(pearsonr, truth, guess)


def _class_figures(truth: np.ndarray, guess: np.ndarray, dev: float) -> Result:
    classes, counts = np.unique(truth, return_counts=True)
    f1 = 100 * f1_score(truth, guess, labels=classes, average=None)
    return {
        "acc": 100 * float(accuracy_score(truth, guess)),
        "devacc": dev,
        "macro_f1": float(f1.mean()),
        "majority": 100 * float(counts.max() / counts.sum()),
    } | ({"f1": float(f1[1])} if len(classes) == 2 else {})


def _relatedness_figures(truth: np.ndarray, guess: np.ndarray, dev: float) -> Result:
    return {
        "pearson": _correlation(pearsonr, truth, guess),
        "spearman": _correlation(spearmanr, truth, guess),
        "mse": float(np.mean((truth - guess) ** 2)),
        "devpearson": dev,
        "yhat": guess,
    }


def _correlation(measure: Any, truth: np.ndarray, guess: np.ndarray) -> float:
    """Zero where a constant leaves it undefined."""
    return float(measure(truth, guess).statistic) if np.ptp(truth) and np.ptp(guess) else 0.0


def retrieve(queries: np.ndarray, documents: np.ndarray) -> Result:
    """How high each query ranks its own document by cosine. A tie counts against it."""
    queries, documents = normalize(queries), normalize(documents)
    found = []
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        likeness = queries[start : start + QUERIES_AT_ONCE] @ documents.T
        found.append((likeness >= likeness.diagonal(start)[:, None]).sum(axis=1))
    ranks = np.concatenate(found)
    return {
        "recall_at_1": 100 * float(np.mean(ranks <= 1)),
        "recall_at_10": 100 * float(np.mean(ranks <= 10)),
        "mrr": float(np.mean(1 / ranks)),
        "ntest": len(ranks),
        "method": "ranking by cosine",
    }
