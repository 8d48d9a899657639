"""Shows the benchmark's results as text tables, or as a plot."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from composer.errors import RequestError, VerseError
from composer.evaluation.bench.samples import Figures, Series

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def as_text(tables: Mapping[str, Sequence[Figures]]) -> str:
    return "\n\n".join(f"{_title(name).upper()}\n{_table(rows)}" for name, rows in tables.items())


def _title(key: str) -> str:
    return key.replace("_mb", " MB").replace("_", " ")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}"
    return "-" if value is None else str(value)


def _table(rows: Sequence[Figures]) -> str:
    columns = []
    for key in rows[0]:
        cells = [_title(key), *(_cell(row[key]) for row in rows)]
        align = str.ljust if any(isinstance(row[key], str) for row in rows) else str.rjust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def new_plot(path: Path) -> "Figure":
    """Made before the run, so that minutes are not spent on a plot that cannot be saved."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise VerseError("--plot needs Matplotlib: install the `plot` extra") from error
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    if path.suffix.lower()[1:] not in figure.canvas.get_supported_filetypes():
        raise RequestError(f"--plot {path}: end the name with .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise RequestError(f"--plot {path}: there is no folder {path.parent}")
    return figure


def draw_latency(figure: "Figure", all_series: Sequence[Series]) -> None:
    """For each way of asking, the share of poems that were ready by each time."""
    from matplotlib.ticker import LogLocator, NullLocator

    axes = figure.subplots()
    for via, effort, seconds in all_series:
        label = f"{', '.join(filter(None, (via, effort)))} ({len(seconds)})"
        axes.ecdf([1000 * one for one in seconds], label=label)
    axes.set(xscale="log", xlabel="milliseconds", ylabel="share of poems ready")
    axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_locator=NullLocator())
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", title="via, effort (poems)")
