"""Failures that a user can mend. Every interface shows their message and nothing else."""


class VerseError(Exception):
    """The base of all errors that this package raises on purpose."""


class RequestError(VerseError, ValueError):
    """The input is wrong, or asks for what cannot be done."""


class UnknownPoetError(RequestError):
    """No shipped or learned poet has this id."""


class ModelError(VerseError):
    """A model or dictionary file is missing or damaged."""
