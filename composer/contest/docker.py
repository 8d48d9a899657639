"""The docker command that runs a solution under the sandbox's conditions."""

import shlex
from pathlib import Path

from composer.contest.rules import GB, Limits
from composer.contest.sandbox import DATA, INPUT, NOBODY, OUTPUT, WORKSPACE, shared_files
from composer.contest.solution import fetch, is_running_server, scratch_folder
from composer.contest.verdicts import Rejection
from composer.errors import RequestError


def docker_command(source: str, limits: Limits, data: Path | None, batch: bool) -> str:
    """A shell line. It expects an archive unpacked in ./solution, and a batch's files in `.`."""
    if is_running_server(source):
        raise RequestError("a docker command needs a ZIP or a folder, not a running server")
    with scratch_folder() as scratch:
        try:
            solution = fetch(source, scratch, limits.archive_gb)
        except Rejection as rejection:
            raise RequestError(f"{rejection.verdict}: {str(rejection)!r}") from rejection
    _, *subfolders = solution.folder.relative_to(scratch).parts
    folder = Path(source if Path(source).is_dir() else "solution", *subfolders)

    volumes = [f"{folder.absolute()}:{WORKSPACE}"]
    volumes += [f"{path}:{DATA}/{path.name}:ro" for path in shared_files(data)]
    words = ["docker", "run", "--rm", "--name", "solution", "--network", "none"]
    words += ["--user", f"{NOBODY}:{NOBODY}", "--cap-drop", "ALL"]
    words += ["--security-opt", "no-new-privileges", "--cpus", str(limits.cpus)]
    words += ["--memory", str(int(limits.memory_gb * GB)), "--pids-limit", str(limits.processes)]
    if batch:
        volumes += [f"{Path.cwd() / 'input.txt'}:{INPUT}:ro"]
        volumes += [f"{Path.cwd() / 'output'}:{Path(OUTPUT).parent}"]
        words += ["--env", f"INPUT={INPUT}", "--env", f"OUTPUT={OUTPUT}"]
    for volume in volumes:
        words += ["--volume", volume]
    words += ["--workdir", WORKSPACE, "--entrypoint", "sh"]
    return shlex.join([*words, solution.image, "-c", solution.entry_point])
