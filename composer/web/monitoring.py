"""A log line and Prometheus metrics for each request. Neither holds any text that a user sent.

prometheus_client shares its values among workers only if PROMETHEUS_MULTIPROC_DIR is set before
it is imported.
"""

import json
import logging
import os
import time
from datetime import UTC, datetime

import prometheus_client as prometheus
from falcon import HTTP_METHODS
from falcon.asgi import Request, Response
from prometheus_client.multiprocess import MultiProcessCollector

log = logging.getLogger("composer.web")

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 1, 2, 3, 5, 10, 30)
REQUESTS = prometheus.Counter("verse_requests", "Answers sent.", ["route", "status"])
SECONDS = prometheus.Histogram(
    "verse_request_seconds", "From headers to answer.", ["route"], buckets=BUCKETS
)
QUEUE_SECONDS = prometheus.Histogram(
    "verse_queue_seconds", "A poem's wait for its turn.", buckets=BUCKETS
)


class Monitor:
    """Middleware, and GET /metrics. Endpoints add to the log line through `context.noted`."""

    async def process_request(self, req: Request, resp: Response) -> None:
        req.context.started, req.context.noted = time.monotonic(), {}

    async def process_response(
        self, req: Request, resp: Response, resource: object, succeeded: bool
    ) -> None:
        if "started" not in req.context:  # Falcon refused the method before any middleware
            await self.process_request(req, resp)
        seconds, noted = time.monotonic() - req.context.started, req.context.noted
        route = req.uri_template or "other"  # never the path, which a user writes
        REQUESTS.labels(route, resp.status_code).inc()
        SECONDS.labels(route).observe(seconds)
        if "queue_ms" in noted:
            QUEUE_SECONDS.observe(noted["queue_ms"] / 1000)
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "worker": os.getpid(),
            "method": req.method if req.method in HTTP_METHODS else "other",
            "route": route,
            "status": resp.status_code,
            "ms": round(1000 * seconds),
        }
        log.info(json.dumps(entry | noted, ensure_ascii=False))

    async def on_get(self, req: Request, resp: Response) -> None:
        registry = prometheus.CollectorRegistry()
        MultiProcessCollector(registry)
        resp.content_type = prometheus.CONTENT_TYPE_LATEST
        resp.data = prometheus.generate_latest(registry)
