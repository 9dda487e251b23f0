"""Everything that a league's pages say, read from the published history."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from storage.tables import Connection, Row, saved_query, select
from updater.report.text import is_goal, table_zones

# A little under a day, so that last night's own forecast counts although reports drift by seconds.
A_NIGHT = timedelta(hours=23)
COMING_DAYS = 7


class Facts(NamedTuple):
    league: Row
    forecast: Row
    zones: list[str]  # those that the table shows
    teams: list[Row]  # each with `zones` and `positions`
    fixtures: list[Row]
    coming: list[Row]  # each with `stake`
    moves: list[Row]  # each with `results`
    needed: list[Row]
    record: list[Row]


def gather(db: Connection, forecast: Row, day: date, now: datetime) -> Facts:
    slug = forecast["league"]
    (league,) = select(db, "FROM leagues WHERE league = ?", slug)

    def rows(view: str, rest: str = "") -> list[Row]:
        return select(db, f"FROM {view} WHERE forecast = ? {rest}", forecast["forecast"])

    zone_rows, moves = rows("zone_odds"), rows("odds_moves", "ORDER BY abs(change) DESC, team")
    last_night = {
        (row["team"], row["zone"]): row["probability"]
        for row in select(
            db,
            "FROM zone_odds WHERE forecast = (SELECT max(forecast) FROM forecasts"
            " WHERE league = ? AND season = ? AND NOT backfilled AND created_at <= ?)",
            *(slug, forecast["season"], now - A_NIGHT),
        )
    }
    last_round = {(row["team"], row["zone"]): row["change"] for row in moves}
    teams: dict[str, Row] = {
        row["team"]: row | {"zones": {}, "positions": []}
        for row in rows("season_odds", "ORDER BY position")
    }
    for row in zone_rows:
        key = row["team"], row["zone"]
        since_night = row["probability"] - last_night[key] if key in last_night else None
        changes = {"night": since_night, "last_round": last_round.get(key)}
        teams[row["team"]]["zones"][row["zone"]] = row | changes
    for row in rows("position_odds", "ORDER BY position"):
        teams[row["team"]]["positions"].append(row)
    for row in select(db, "FROM team_strengths WHERE version = ?", forecast["version"]):
        teams[row["team"]]["strength"] = row
    fixtures = rows("match_odds", "ORDER BY day NULLS LAST, home")
    return Facts(
        league
        | select(db, "FROM seasons WHERE league = ? AND season = ?", slug, forecast["season"])[0],
        forecast,
        table_zones(list(dict.fromkeys(row["zone"] for row in zone_rows))),
        _in_final_order(list(teams.values())),
        fixtures,
        _coming(day, fixtures, rows("match_importance", "ORDER BY importance")),
        _with_results(db, forecast, moves),
        rows("points_needed", "AND seasons >= 30 ORDER BY final_points"),
        select(db, saved_query("record_summary"), slug),
    )


def _in_final_order(teams: list[Row]) -> list[Row]:
    """Points do not order a table that has split, or was stopped early."""

    def expected_place(team: Row) -> float:
        return float(sum(row["position"] * row["probability"] for row in team["positions"]))

    return sorted(teams, key=expected_place)


def _coming(day: date, fixtures: list[Row], stakes: list[Row]) -> list[Row]:
    """The next week of dated matches, each with the most that is at stake in it."""
    days = [fixture["day"] for fixture in fixtures if fixture["day"] and fixture["day"] >= day]
    most = {
        (s["home"], s["away"], s["meeting"]): s
        for s in stakes
        if s["importance"] and is_goal(s["zone"])
    }
    return [
        fixture | {"stake": most.get((fixture["home"], fixture["away"], fixture["meeting"]))}
        for fixture in fixtures
        if fixture["day"] in days and (fixture["day"] - days[0]).days < COMING_DAYS
    ]


def _with_results(db: Connection, forecast: Row, moves: list[Row]) -> list[Row]:
    if not moves:
        return []
    results = select(
        db,
        "FROM matches WHERE league = ? AND season = ? AND home_outcome IS NOT NULL"
        " AND day > (SELECT as_of FROM forecasts WHERE forecast = ?) ORDER BY day",
        *(forecast["league"], forecast["season"], moves[0]["since_forecast"]),
    )
    return [
        move | {"results": [m for m in results if move["team"] in (m["home"], m["away"])]}
        for move in moves
    ]
