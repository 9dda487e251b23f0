"""A league's charts and the data behind its interactive pages. They change only with a forecast."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

from storage.tables import Connection, Row, saved_query, select
from updater.report import charts
from updater.report.facts import Facts
from updater.report.formats import json_value
from updater.report.pairings import pairings
from updater.report.text import heading, long_date, whole_percent
from updater.simulation.outlook import Outlook

DARK = {"ink": "#e8eaed", "faint": "#a3abb5", "line": "#30363d"}


def race_zones(facts: Facts) -> list[str]:
    return [zone for zone in ("title", "promotion", "relegation") if zone in facts.zones]


def figure_files(db: Connection, facts: Facts, outlook: Outlook) -> Iterator[tuple[str, bytes]]:
    races = {zone: _race(db, facts, zone) for zone in race_zones(facts)}
    specs = races | {
        "attack": charts.band(None),
        "defence": charts.band(None),
        "scatter": charts.attack_against_defence(),
        "points": charts.curves(
            "Final points",
            charts.field("y", axis=charts.PERCENT),
            interpolate="step",
            point=not facts.fixtures,
        ),
        "scorelines": charts.scorelines(),
        "rates": charts.curves("Goal rate", charts.field("y", axis=None)),
        "home": charts.band(
            select(db, saved_query("home_advantage"), facts.league["league"]),
            by_team=False,
            format="+.0%",
        ),
        "calibration": charts.calibration(
            select(db, saved_query("calibration"), facts.league["league"])
        ),
    }
    data = {
        "themes": {"light": charts.theme(), "dark": charts.theme(**DARK)},
        "specs": specs,
        "teams": _teams(db, facts),
        "pairings": pairings(facts, outlook),
    }
    compact = json.dumps(_rounded(json_value(data)), separators=(",", ":"))
    yield "data.js", f"window.league = {compact};\n".encode()
    title = f"{facts.league['name']} {facts.forecast['season']}"
    credits = "; ".join(facts.league["credits"])
    when = textwrap.wrap(
        f"As of {long_date(facts.forecast['as_of'])}. Seasoncast, from {credits}.", 100
    )
    for zone, spec in races.items():
        shading = [*when, "Shaded: worked out afterwards, not published at the time"]
        yield (
            f"{zone}.png",
            charts.png(json_value(spec), f"{title}: {heading(zone).lower()} odds", shading),
        )
    matrix = charts.position_matrix(_position_cells(facts), [team["team"] for team in facts.teams])
    yield "positions.png", charts.png(matrix, f"{title}: final position, %", when)


def _position_cells(facts: Facts) -> list[Row]:
    """Those worth a label, and enough blank ones for every row and column to appear."""

    def label(row: Row) -> str:
        marks = whole_percent(row["probability"], row["certain"])
        return {".": "", "**": "100"}.get(marks, marks)

    return [
        {name: row[name] for name in ("team", "position", "probability")} | {"label": label(row)}
        for team in facts.teams
        for row in team["positions"]
        if label(row) or row["position"] == team["position"] or team is facts.teams[0]
    ]


def _race(db: Connection, facts: Facts, zone: str) -> charts.Spec:
    """The teams that matter most: by their chance now, then by the best that it has been."""
    league, season, number = (facts.forecast[key] for key in ("league", "season", "forecast"))
    rows = select(db, saved_query("race"), league, season, zone, number)
    now = {team["team"]: team["zones"][zone]["probability"] for team in facts.teams}
    peak = {team: max(row["probability"] for row in rows if row["team"] == team) for team in now}
    ranked = sorted(now, key=lambda team: -(3 * now[team] + peak[team]))
    teams = sorted(
        (t for t in ranked[: len(charts.PALETTE)] if peak[t] >= 0.05 or t == ranked[0]),
        key=lambda t: -now[t],
    )
    return charts.race([row for row in rows if row["team"] in teams], teams)


def _teams(db: Connection, facts: Facts) -> list[Row]:
    """In the table's order: three seasons of strength by round, and final points."""
    strengths = select(
        db, saved_query("recent_strengths"), facts.league["league"], facts.forecast["version"]
    )
    totals = select(
        db,
        "SELECT team, list([final_points, probability] ORDER BY final_points) AS points"
        " FROM points_odds WHERE forecast = ? AND probability >= 0.0005 GROUP BY team",
        facts.forecast["forecast"],
    )
    by_team: dict[str, Row] = {
        team["team"]: {"rounds": [], "attack": [], "defence": []} for team in facts.teams
    }
    for row in (*strengths, *totals):
        by_team.get(row["team"], {}).update(row)
    return list(by_team.values())


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value
