"""Runs the app under gunicorn: loads what workers can share, sizes them, and forks."""

import gc
import logging
import math
import os
import shutil
import signal
import socket
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication

from composer.errors import ModelError, RequestError, VerseError
from composer.web import limits

if TYPE_CHECKING:
    from composer.composing.composer import Composer

log = logging.getLogger("composer.web")


class Gunicorn(BaseApplication):
    """Gunicorn with an app that is already loaded, and settings given in code."""

    def __init__(self, app: object, **settings: Any) -> None:
        self._app, self._settings = app, settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        return self._app


def split_cpus(cpus: int, workers: int | None) -> tuple[int, int]:
    """Workers, and threads for each. Few workers with many threads serve a lone client best."""
    from composer.composing.models import MAX_THREADS

    workers = workers or math.ceil(cpus / MAX_THREADS)
    return workers, max(1, min(MAX_THREADS, cpus // workers))


def serve(bind: str, workers: int | None, effort: str, models: Path | None) -> None:
    """Serve until a signal says to stop. Call it before NumPy or prometheus_client is imported."""
    master, scratch = os.getpid(), Path(tempfile.mkdtemp(prefix="verse-serve-"))
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(scratch)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the CPUs are for the network's threads
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    failure = scratch / "failure"
    try:
        _prepare(_listen(bind), workers, effort, models, failure).run()
    except SystemExit:  # how gunicorn ends, in the master and in each worker
        if os.getpid() == master and failure.exists():
            raise ModelError(failure.read_text(encoding="utf-8")) from None
        raise
    finally:
        if os.getpid() == master:
            shutil.rmtree(scratch)


def _listen(bind: str) -> socket.socket:
    """Done first, so that a bad address is reported before the models load."""
    host, colon, port = bind.rpartition(":")
    if not (colon and port.isdecimal() and int(port) < 2**16):
        raise RequestError(f"--bind must be HOST:PORT, such as 127.0.0.1:8000, not {bind!r}")
    family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), int(port)), family=family)
    except OSError as error:
        raise VerseError(f"cannot listen on {bind}: {error.strerror}") from error


def _prepare(
    listener: socket.socket, workers: int | None, effort: str, models: Path | None, failure: Path
) -> Gunicorn:
    from composer.composing.composer import Composer
    from composer.composing.models import usable_cpus
    from composer.web.app import create_app
    from composer.web.worker import Worker

    workers, threads = split_cpus(usable_cpus(), workers)
    if workers > usable_cpus():
        log.warning("%d workers on %d CPUs will slow each other down", workers, usable_cpus())
    composer = Composer(models, threads)
    for poet in composer.poets():
        composer.models.ngram_ids(poet.ngrams)
    if threads == 1:  # the network then starts no thread, so it too can be shared
        _ = composer.models.network
    app = create_app(composer, effort)
    gc.freeze()  # or the collector would write to shared pages, and each worker would copy them
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def warm_up(worker: Worker) -> None:
        _write_first_poem(composer, failure)
        log.info("worker %d is ready at %s (threads: %d)", worker.pid, url, threads)

    return Gunicorn(
        app,
        bind=f"fd://{listener.detach()}",
        workers=workers,
        worker_class=Worker,
        preload_app=True,
        post_worker_init=warm_up,
        keepalive=limits.RECEIVE_SECONDS,
        graceful_timeout=math.ceil(
            limits.RECEIVE_SECONDS + limits.WAIT_SECONDS + limits.WRITING_SECONDS
        ),
        loglevel="warning",
        control_socket_disable=True,
    )


def _write_first_poem(composer: "Composer", failure: Path) -> None:
    """A network with threads loads only now. If it cannot, the master reports why."""
    try:
        composer.write("море", composer.poets()[0].id, effort="fast")
    except VerseError as error:
        failure.write_text(str(error), encoding="utf-8")
        os.kill(os.getppid(), signal.SIGTERM)
        time.sleep(1)  # the master stops us sooner; it would replace a worker that left at once
        raise SystemExit from error
