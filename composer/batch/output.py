"""The output file, which is also the record of what has been done."""

import fcntl
import hashlib
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from composer.batch.rows import Row
from composer.errors import RequestError, VerseError

Answer = dict[str, Any]

# JSON allows these in a string, but some readers take them for the end of a line.
_ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class OtherOutputError(RequestError):
    """The file holds something other than the beginning of this job's output."""


def encode(row: Row, answer: Answer) -> bytes:
    """A line of output. Its head, which the row alone decides, is how a later run knows it."""
    request = json.dumps(row, sort_keys=True).encode()
    record = {"line": row.line, "request": hashlib.blake2s(request, digest_size=6).hexdigest()}
    if answer:
        record |= {"seed": row.topic} | answer | ({"extra": row.extra} if row.extra else {})
    line = json.dumps(record, ensure_ascii=False).translate(_ESCAPES) + "\n"
    return line.encode(errors="backslashreplace")  # half a surrogate pair becomes its JSON escape


class Output:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.rows = self.failures = 0

    def write(self, row: Row, answer: Answer) -> None:
        self._file.write(encode(row, answer))
        self._file.flush()
        self._count(answer)

    def resume(self, rows: Sequence[Row]) -> None:
        """Keep the whole lines that answer the first rows, and drop one that was cut short."""
        self._file.seek(0)
        kept = 0
        for index, line in enumerate(self._file):
            head = encode(rows[index], {})[: -len("}\n")] if index < len(rows) else None
            if head is None or not (line.startswith(head) or head.startswith(line)):
                raise self._foreign(index)
            if not line.endswith(b"\n"):
                break
            try:
                self._count(json.loads(line))
            except ValueError as error:
                raise self._foreign(index) from error
            kept += len(line)
        self._file.truncate(kept)

    def clear(self) -> None:
        self._file.truncate(0)
        self.rows = self.failures = 0

    def _count(self, answer: Answer) -> None:
        self.rows += 1
        self.failures += "error" in answer

    def _foreign(self, index: int) -> OtherOutputError:
        return OtherOutputError(
            f"line {index + 1} of {self._file.name} does not come from these topics and options; "
            "name another file, or pass --overwrite"
        )


@contextmanager
def open_output(path: Path, rows: Sequence[Row], resume: bool, overwrite: bool) -> Iterator[Output]:
    """With both `resume` and `overwrite`, only a file that cannot be resumed is overwritten."""
    if str(path) == "-":
        yield Output(sys.stdout.buffer)
    elif path.exists() and not path.is_file():  # a pipe or a device cannot be read back
        with path.open("wb") as stream:
            yield Output(stream)
    else:
        with path.open("a+b") as file:
            _lock(file)
            output = Output(file)
            try:
                output.resume(rows) if resume else output.clear()
            except OtherOutputError:
                if not overwrite:
                    raise
                output.clear()
            yield output


def _lock(file: BinaryIO) -> None:
    """Two runs at once would double rows. Forked workers do not inherit this kind of lock."""
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        raise VerseError(f"another run is writing {file.name}") from error
