"""From what a person typed to the league, season and team that the history holds."""

from storage.tables import Connection, Row, select
from updater.errors import SeasoncastError, UsageError


def league_row(db: Connection, league: str) -> Row:
    rows = {row["league"]: row for row in select(db, "FROM leagues WHERE season IS NOT NULL")}
    if row := rows.get(league.lower()):
        return row
    from updater.league.catalogue import slugs

    held = f" It has {', '.join(sorted(rows))}." if rows else ""
    if league.lower() in slugs():
        raise SeasoncastError(
            f"This home has no {league} yet.{held} Run `seasoncast update {league}`."
        )
    raise UsageError(f"There is no league called {league!r} in this home.{held}")


def season_name(db: Connection, league: Row, typed: str | None) -> str:
    if typed is None:
        return str(league["season"])
    query = "FROM seasons WHERE league = ? ORDER BY season"
    names = [str(row["season"]) for row in select(db, query, league["league"])]
    if typed in names:
        return typed
    from updater.league.definition import start_year

    year = start_year(typed)
    if found := [name for name in names if start_year(name) == year]:
        return found[0]
    raise UsageError(f"{league['name']} has no season {typed} here. It has {', '.join(names)}.")


def team_name(db: Connection, league: Row, season: str, typed: str) -> str:
    from updater.league.clubs import known_clubs
    from updater.league.names import every_name, find_team

    query = "FROM standings WHERE league = ? AND season = ?"
    teams = {row["team"] for row in select(db, query, league["league"], season)}
    seen = select(db, "FROM team_names WHERE league = ?", league["league"])
    names = every_name(known_clubs(league["country"]), {row["name"]: row["team"] for row in seen})
    return find_team(typed, names, teams, season)
