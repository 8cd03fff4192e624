"""What Prometheus is told."""

from datetime import datetime
from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from ..api.state.database import OPEN
from .service import Service

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 10, 60)


class Metrics:
    def __init__(self, service: Service) -> None:
        self._service, self._registry = service, CollectorRegistry()
        own: dict[str, Any] = {"namespace": "echoline", "registry": self._registry}
        self._requests = Counter(
            "requests", "Requests answered", ["method", "route", "status"], **own
        )
        self._seconds = Histogram(
            "request_seconds", "Time to answer", ["route"], buckets=_SECONDS, **own
        )
        self._sizes = {
            name: Gauge(name, f"The warehouse's {name}", **own)
            for name in ("documents", "words", "segments")
        }
        self._commit = Gauge("commit", "The number of the latest commit", **own)
        self._committed = Gauge("commit_timestamp_seconds", "When that was made", **own)
        self._jobs = Gauge("open_jobs", "Jobs that wait or run", **own)
        ProcessCollector(registry=self._registry)

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def text(self) -> bytes:
        status = self._service.warehouse.status()
        for name, gauge in self._sizes.items():
            gauge.set(getattr(status, name))
        self._commit.set(status.commit)
        if status.committed_at:
            self._committed.set(datetime.fromisoformat(status.committed_at).timestamp())
        self._jobs.set(len(self._service.jobs.listed(OPEN)))
        return generate_latest(self._registry)
