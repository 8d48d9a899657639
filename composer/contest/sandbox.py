"""Where a solution runs: under bubblewrap or, if the user insists, bare on this machine."""

import json
import os
import shutil
import socket
import subprocess
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from composer.contest.process import Process, supervised
from composer.contest.rules import GB, Limits
from composer.contest.solution import Solution
from composer.errors import RequestError, VerseError

NOBODY = 65534
WORKSPACE, DATA = "/workspace", "/data"
INPUT, OUTPUT = "/data/input.txt", "/output/output.txt"
SHARED_MEMORY_BYTES = 64 * 2**20  # Docker's default
TRIAL_SECONDS = 30

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/sys/devices/system/cpu"),
)
_PYTHON_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
_ETC = {
    "hosts": "127.0.0.1 localhost solution\n",
    "passwd": f"nobody:x:{NOBODY}:{NOBODY}::/tmp:/bin/sh\n",
    "group": f"nogroup:x:{NOBODY}:\n",
}
_NAMESPACES = (
    "--unshare-net --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try"
    " --hostname solution --die-with-parent --new-session"
)
_UNPRIVILEGED = f"--unshare-user --disable-userns --uid {NOBODY} --gid {NOBODY}"
# Root renamed in a user namespace still owns root's files and escapes the limit on processes.
# So root makes the mounts, really becomes nobody, and only then enters the user namespace.
_LEAVE_ROOT = (
    "--cap-drop ALL --cap-add CAP_SETUID --cap-add CAP_SETGID --"
    f" setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups --inh-caps -all --"
    " bwrap --dev-bind / /"
)


@dataclass(frozen=True)
class BatchFiles:
    """The judge's side of INPUT and OUTPUT. The output lies alone in its folder."""

    input: Path
    output: Path


@dataclass(frozen=True)
class Runner:
    """Starts solutions. `python` stands in for the image's; `data` is shown as /data."""

    limits: Limits
    python: Path
    data: Path | None = None
    sandboxed: bool = True

    def check(self) -> None:
        """Refuse to go on if a harmless command cannot run, so that no solution is blamed."""
        if not self.sandboxed:
            return
        advice = "; pass --no-sandbox only for a solution that you trust"
        if not shutil.which("bwrap"):
            raise VerseError(f"no sandbox: install bubblewrap 0.8 or later{advice}")
        with TemporaryDirectory() as scratch:
            folder = Path(mkdtemp(dir=scratch))
            with supervised(self.start(Solution(folder, "", "true"), Path(scratch))) as trial:
                status = trial.wait(TRIAL_SECONDS)
        if status != 0:
            raise VerseError(f"no sandbox: bubblewrap cannot run here ({trial.output}){advice}")

    def start(self, solution: Solution, scratch: Path, batch: BatchFiles | None = None) -> Process:
        """Run the entry point in its folder. `scratch` must outlive the process."""
        home = Path(mkdtemp(dir=scratch))
        if self.sandboxed:
            return self._start_sandboxed(solution, home, batch)
        environment = os.environ | {
            "PATH": os.pathsep.join([*self._python_path(home, str(home)), *os.get_exec_path()]),
            "PYTHONUNBUFFERED": "1",
            "TMPDIR": str(home),
        }
        if batch:
            environment |= {"INPUT": str(batch.input), "OUTPUT": str(batch.output)}
        command = ["sh", "-c", solution.entry_point]
        return Process(command, self.limits.memory_gb, cwd=solution.folder, env=environment)

    def _start_sandboxed(self, solution: Solution, home: Path, batch: BatchFiles | None) -> Process:
        writable = {WORKSPACE: solution.folder, "/tmp": home / "tmp"}
        (home / "tmp").mkdir()
        environment = {
            "PATH": ":".join([*self._python_path(home, "/run"), "/usr/local/bin:/usr/bin:/bin"]),
            "HOME": "/tmp",
            "LANG": "C.UTF-8",
            "PYTHONUNBUFFERED": "1",
        }
        readable = self._readable(home)
        if batch:
            readable[INPUT] = batch.input
            writable[str(Path(OUTPUT).parent)] = batch.output.parent
            environment |= {"INPUT": INPUT, "OUTPUT": OUTPUT}
        command = [shutil.which("bwrap") or "bwrap", *_NAMESPACES.split()]
        command += _mounts(writable, readable)
        if os.geteuid() == 0:
            own = [home, solution.folder, *([batch.input, batch.output.parent] if batch else [])]
            subprocess.run(["chown", "-hRP", f"{NOBODY}:{NOBODY}", *own], check=True)
            command += _LEAVE_ROOT.split()
        ours, theirs = socket.socketpair()
        launcher = files(__package__).joinpath("launcher.py").read_text(encoding="utf-8")
        limits = self.limits
        numbers = theirs.fileno(), limits.cpus, limits.processes, int(limits.archive_gb * GB)
        command += [*_UNPRIVILEGED.split(), "--chdir", WORKSPACE, "--", str(self.python)]
        command += ["-I", "-S", "-c", launcher, *map(str, numbers), solution.entry_point]
        with theirs:
            lent = [theirs.fileno()]
            return Process(command, limits.memory_gb, ours, env=environment, pass_fds=lent, cwd="/")

    def _python_path(self, home: Path, seen_as: str) -> list[str]:
        """Our Python's folder, then one with a `python` for systems that have only `python3`."""
        (home / "bin").mkdir()
        (home / "bin" / "python").symlink_to(self.python)
        return [str(self.python.parent), f"{seen_as}/bin"]

    def _readable(self, home: Path) -> dict[str, Path]:
        """What the solution may read, by its path in the sandbox."""
        parts = [prefix / part for prefix in _prefixes(self.python) for part in _PYTHON_PARTS]
        readable = {str(path): path for path in [*map(Path, _SYSTEM), *parts] if path.exists()}
        readable["/run/bin"] = home / "bin"
        for name, text in _ETC.items():
            (home / name).write_text(text)
            readable[f"/etc/{name}"] = home / name
        return readable | {f"{DATA}/{path.name}": path for path in shared_files(self.data)}


def shared_files(data: Path | None) -> list[Path]:
    """What goes into /data. Each is mounted apart, which leaves room for a batch's input."""
    return sorted(filter(Path.exists, data.resolve().iterdir())) if data else []


def _prefixes(python: Path) -> list[Path]:
    """The interpreter's own folder and, for a virtual environment, that one's too."""
    question = "import json, sys; print(json.dumps([sys.base_prefix, sys.prefix]))"
    try:
        answer = subprocess.run([python, "-I", "-c", question], capture_output=True, check=True)
        return list(map(Path, json.loads(answer.stdout)))
    except (OSError, subprocess.CalledProcessError, ValueError) as error:
        raise RequestError(f"{python} is not a working Python") from error


def _mounts(writable: dict[str, Path], readable: dict[str, Path]) -> list[str]:
    options = ["--proc", "/proc", "--dev", "/dev", "--dir", DATA]
    options += ["--perms", "1777", "--size", str(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"]
    for option, mounts in (("--bind", writable), ("--ro-bind", readable)):
        for inside, outside in mounts.items():
            # bubblewrap would make the parents itself, but closed to anyone except their owner.
            options += ["--dir", str(Path(inside).parent), option, str(outside), inside]
    return [*options, "--remount-ro", "/dev", "--remount-ro", "/"]
