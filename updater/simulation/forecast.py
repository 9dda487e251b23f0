"""A season forecast: the simulator's counts, the proofs and the exact match odds, as rows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from updater.arrays import Array
from updater.league.certainty import place_bounds, settled_zones
from updater.league.fixtures import Fixture, remaining_fixtures
from updater.league.table import split_halves, standings
from updater.simulation.counts import Counts, simulate
from updater.simulation.outlook import Outlook, Row, coasting, difficulty, match_odds


class Forecast(NamedTuple):
    teams: list[Row]
    zones: list[Row]
    matches: list[Row]
    stakes: list[Row]


def forecast(outlook: Outlook, on_progress: Callable[[int], None] = lambda done: None) -> Forecast:
    season = outlook.season
    fixtures = remaining_fixtures(season, outlook.day)
    counts = simulate(outlook, fixtures, on_progress)
    if split_halves(season) is None:
        fixtures = [fixture for fixture in fixtures if not fixture.after_split]
    bounds = place_bounds(season)
    settled = settled_zones(season, *bounds)
    zones = [
        {"team": team, "zone": zone, "probability": count / outlook.simulations, "certain": certain}
        for zone in settled
        for team, count, certain in zip(
            season.teams, counts.zones[zone].tolist(), settled[zone].tolist(), strict=True
        )
    ]
    return Forecast(
        _teams(outlook, fixtures, counts, bounds, zones),
        zones,
        match_odds(outlook, fixtures),
        _stakes(season.teams, fixtures, counts, settled),
    )


def _teams(
    outlook: Outlook,
    fixtures: Sequence[Fixture],
    counts: Counts,
    bounds: tuple[Array, Array],
    zones: list[Row],
) -> list[Row]:
    season, total = outlook.season, outlook.simulations
    in_zone = {(row["team"], row["zone"]): row for row in zones}
    spans, run_ins = season.rules.zone_places(len(season.teams)), difficulty(outlook, fixtures)
    is_coasting, rows = coasting(season), []
    for standing in standings(season):
        slot = season.teams.index(standing.team)
        gains = np.flatnonzero(counts.finishes[slot].any(axis=1))
        finishes = counts.finishes[slot, gains[0] : gains[-1] + 1]
        totals, fewest = finishes.sum(axis=1), standing.points + int(gains[0])
        low, high = fewest + np.searchsorted(totals.cumsum(), [0.05 * total, 0.95 * total])
        row = {name: getattr(standing, name) for name in ("team", "position", "played", "points")}
        for zone in ("title", "relegation"):
            chance = in_zone.get((standing.team, zone), {"probability": 0.0, "certain": True})
            row[f"p_{zone}"], row[f"{zone}_certain"] = chance["probability"], chance["certain"]
            inside = finishes[:, spans.get(zone, range(0))].sum(axis=1)
            row[f"{zone}s"] = np.trim_zeros(inside, "f" if zone == "title" else "b").tolist()
        rows.append(
            row
            | {
                "expected_points": fewest + float(totals @ np.arange(len(totals))) / total,
                "points_p05": int(low),
                "points_p95": int(high),
                "best_position": int(bounds[0][slot]) + 1,
                "worst_position": int(bounds[1][slot]) + 1,
                "difficulty": run_ins[slot],
                "coasting": bool(is_coasting[slot]),
                "positions": finishes.sum(axis=0).tolist(),
                "fewest_points": fewest,
                "totals": totals.tolist(),
            }
        )
    return rows


def _stakes(
    teams: Sequence[str], fixtures: Sequence[Fixture], counts: Counts, settled: dict[str, Array]
) -> list[Row]:
    """Each side's chance of each zone that is still open to it, by how a coming match ends."""
    rows = []
    for index, fixture in enumerate(fixtures[: len(teams)]):
        for team, outcomes in ((fixture.home, (0, 1, 2)), (fixture.away, (2, 1, 0))):
            slot, seen = teams.index(team), counts.next_outcomes[index].tolist()
            for zone in (zone for zone in settled if not settled[zone][slot]):
                inside = counts.zones_by_outcome[zone][index, :, slot].tolist()
                chances = (inside[n] / seen[n] if seen[n] else None for n in outcomes)
                rows.append(
                    {"home": fixture.home, "away": fixture.away, "meeting": fixture.meeting}
                    | {"team": team, "zone": zone}
                    | dict(zip(("p_if_win", "p_if_draw", "p_if_loss"), chances, strict=True))
                )
    return rows
