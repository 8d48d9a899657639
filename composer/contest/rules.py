"""The contract of the Classic AI contest, shared by the server, the judge and the evaluation."""

from typing import NamedTuple

POETS = ("pushkin", "esenin", "mayakovskij", "blok", "tyutchev")
PORT = 8000

MAX_TOPIC_LENGTH = 1000  # characters
MIN_LINES, MAX_LINES = 3, 8
MAX_LINE_LENGTH = 120  # characters

READY_SECONDS = 120
GENERATE_SECONDS = 5

GB = 2**30
CPUS = 4
MEMORY_GB = 16
ARCHIVE_GB = 10
PROCESSES = 530  # threads count too

BATCH_MEMORY_GB = 8
BATCH_SECONDS = 8 * 3600

PUBLIC_TOPICS = (
    "Шторм топит маленький кораблик",
    "Музыка тихо играет вдалеке",
    "Аромат спелых яблок наполнил сад",
    "Я люблю Россию",
    "Я поздравляю друга с днем рождения",
    "Физики нашли бозон Хиггса в данных остановленного коллайдера Теватрон",
    "Компании, которые не используют искусственный интеллект, "
    "в скором времени просто-напросто перестанут существовать на рынке",
)


class Limits(NamedTuple):
    """What a solution may use."""

    ready_seconds: float = READY_SECONDS
    generate_seconds: float = GENERATE_SECONDS
    batch_seconds: float = BATCH_SECONDS
    memory_gb: float = MEMORY_GB
    archive_gb: float = ARCHIVE_GB
    processes: int = PROCESSES
    cpus: int = CPUS


def poem_fault(text: str) -> str | None:
    """Why the contest would reject this poem, or None. Empty lines are ignored."""
    lines = [line for line in text.split("\n") if line.strip()]
    if not MIN_LINES <= len(lines) <= MAX_LINES:
        return f"a poem has {MIN_LINES} to {MAX_LINES} lines, and this has {len(lines)}"
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            return f"line {number} has {len(line)} characters, over the limit of {MAX_LINE_LENGTH}"
    return None
