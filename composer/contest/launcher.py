"""The first program in the sandbox: it sets the limits, runs the entry point and lends sockets.

The sandbox's network is a loopback of its own. A socket stays in the network where it was made,
so the judge reaches the solution through sockets made here, and the solution has no way out.

Run as `python -c SOURCE CHANNEL CPUS PROCESSES FILE_BYTES ENTRY_POINT`, without this package.
"""

import os
import resource
import socket
import subprocess
import sys
import threading
from pathlib import Path


def lend_sockets(channel: socket.socket) -> None:
    """Answer each byte from the judge with a new TCP socket."""
    while channel.recv(1):
        with socket.socket() as lent:
            socket.send_fds(channel, [b"."], [lent.fileno()])


def lower(limit: int, value: int) -> None:
    """Tighten a resource limit for good."""
    _, hard = resource.getrlimit(limit)
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(limit, (value, value))


def main() -> int:
    """Give the entry point's exit status, as a shell would."""
    channel, cpus, processes, file_bytes = map(int, sys.argv[1:5])
    threading.Thread(target=lend_sockets, args=[socket.socket(fileno=channel)], daemon=True).start()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cpus])
    lower(resource.RLIMIT_NPROC, processes)
    lower(resource.RLIMIT_FSIZE, file_bytes)
    lower(resource.RLIMIT_CORE, 0)
    # Should the machine run short before the judge notices, the kernel ends the solution first.
    Path("/proc/self/oom_score_adj").write_text("1000")
    status = subprocess.call(sys.argv[5], shell=True)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main())
