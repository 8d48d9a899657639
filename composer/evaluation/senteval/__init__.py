"""Tests of Russian sentence encoders, behind SentEvalRu's interface. Needs scikit-learn."""

from composer.evaluation.senteval.engine import SE

__all__ = ["SE"]
