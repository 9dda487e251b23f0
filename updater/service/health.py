"""The daemon's health, for people and for Prometheus."""

from collections.abc import Iterator
from datetime import UTC, datetime, time
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from updater.service.cycle import Service
from updater.service.troubles import troubles


def health(service: Service) -> dict[str, Any]:
    found, rows = troubles(service.home, service.account(), service.clock())
    problems = [f"{each.league}: {each.text}" if each.league else each.text for each in found]
    return {"healthy": not problems, "problems": problems, "leagues": rows}


class Metrics(Collector):
    def __init__(self, service: Service) -> None:
        self.service = service

    def collect(self) -> Iterator[Metric]:
        report = health(self.service)
        yield GaugeMetricFamily(
            "seasoncast_healthy", "1 if nothing needs attention", report["healthy"]
        )
        polls = CounterMetricFamily(
            "seasoncast_polls", "Polls since the start", labels=["league", "outcome"]
        )
        for (league, succeeded), count in dict(self.service.polls).items():
            polls.add_metric([league, "ok" if succeeded else "failed"], count)
        yield polls
        for name, meaning, column in (
            ("problems", "Overdue results, failing sources and replies set aside", "problems"),
            ("matches_played", "In the current season", "played"),
            ("last_poll_timestamp_seconds", "When sources were last asked", "checked_at"),
            ("last_forecast_timestamp_seconds", "When the odds last changed", "forecast_at"),
            ("last_result_timestamp_seconds", "The day of the latest result", "last_result"),
        ):
            gauge = GaugeMetricFamily(f"seasoncast_{name}", meaning, labels=["league"])
            for row in report["leagues"]:
                if row[column] is not None:
                    gauge.add_metric([row["league"]], _number(row[column]))
            yield gauge


def _number(value: Any) -> float:
    if isinstance(value, int | list):
        return value if isinstance(value, int) else len(value)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time(), UTC)
    return moment.timestamp()
