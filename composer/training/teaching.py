"""Teaching examples: a topic and a poem that retells it, one to a line of a text file."""

from pathlib import Path
from typing import NamedTuple

from composer.errors import RequestError


class Example(NamedTuple):
    poet: str
    topic: str
    lines: list[str]

    def __str__(self) -> str:
        return f"{self.poet}|{self.topic}|{' / '.join(self.lines)}"


def read_file(path: Path) -> list[Example]:
    """Rows of the form `poet|topic|line / line / ...`."""
    examples = []
    for number, row in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        fields = [field.strip() for field in row.split("|")]
        if len(fields) == 3:
            poet, topic, poem = fields
            examples.append(Example(poet, topic, [line.strip() for line in poem.split("/")]))
        elif row.strip():
            raise RequestError(f"{path}, line {number}: expected poet|topic|line / line / ...")
    return examples


def read_examples(folder: Path) -> list[Example]:
    """The examples of every .txt file in the folder."""
    return [example for path in sorted(folder.glob("*.txt")) for example in read_file(path)]
