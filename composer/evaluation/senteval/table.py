"""Sets the results of several encoders side by side, in Markdown."""

from composer.evaluation.senteval.scoring import Result
from composer.evaluation.senteval.tasks import TASKS


def markdown(results: dict[str, dict[str, Result]]) -> str:
    """A row for each encoder, then a note on how each task was scored, or why it was not."""
    first = next(iter(results.values()))
    scored = [task for task, result in first.items() if "missing" not in result]
    rows = [["encoder", *scored, "ms a sentence"], ["---"] * (len(scored) + 2)]
    for encoder, tasks in results.items():
        seconds = sum(tasks[task]["encoding_seconds"] for task in scored)
        sentences = sum(tasks[task]["nsentences"] for task in scored)
        cells = [_cell(task, tasks[task]) for task in scored]
        rows.append([encoder, *cells, f"{1000 * seconds / (sentences or 1):.2f}"])
    table = [f"| {' | '.join(row)} |" for row in rows] + [""] if scored else []
    return "\n".join(table + [f"- {task}: {_note(task, result)}" for task, result in first.items()])


def _cell(task: str, result: Result) -> str:
    metric = TASKS[task].metric
    return f"{result[metric]:.3f}" if metric == "pearson" else f"{result[metric]:.1f}"


def _note(task: str, result: Result) -> str:
    if "missing" in result:
        return f"not run: {result['missing']}"
    note = f"{TASKS[task].metric} on {result['ntest']} rows, {result['method']}"
    if "majority" in result:
        note += f"; the commonest class is {result['majority']:.1f}%"
    return note
