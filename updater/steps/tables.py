"""Stores what the fold gives: matches, standings, seasons and names."""

import json
from datetime import timedelta

import numpy as np

from storage.merge import MergedMatch
from storage.tables import Connection, Row, insert, replace, select
from updater.league.matches import Match, Season
from updater.league.table import Standing, standings
from updater.model.market import without_margin
from updater.sources.registry import SOURCES
from updater.steps.decisions import decision_rows, doubts
from updater.steps.job import fingerprint
from updater.steps.seasons import Known


def store_tables(db: Connection, known: Known, event_seq: int, setup: str, *, anew: bool) -> None:
    ledger, league = known.ledger, known.league
    used = {source for by_source in ledger.reports.values() for source in by_source}
    lags = [
        SOURCES[name].usual_lag for name in ledger.reports.get(max(ledger.reports, default=""), ())
    ]
    summary = league.model_dump(include={"name", "country", "tier", "timezone"}) | {
        "season": known.seasons[-1].name if known.seasons else None,
        "parameters": json.dumps(known.parameters._asdict()),
        "credits": [source.credit for name, source in SOURCES.items() if name in used],
        "usual_lag_hours": min(lags, default=timedelta(0)) / timedelta(hours=1),
        "event_seq": event_seq,
        "setup": setup,
    }
    replace(db, "leagues", [summary], league=league.slug)
    names = [{"name": name, "team": club} for name, club in ledger.clubs.items()]
    replace(db, "names", names, league=league.slug)
    replace(db, "doubts", [{"doubt": doubt} for doubt in doubts(known)], league=league.slug)
    replace(db, "decisions", decision_rows(ledger), league=league.slug)

    rows = select(db, "FROM stored.seasons WHERE league = ?", league.slug)
    stored = {} if anew else {row["season"]: row["fingerprint"] for row in rows}
    tables: dict[str, list[Row]] = {"seasons": [], "matches": [], "standings": []}
    unchanged = [""]
    for season in known.seasons:
        scope = {"league": league.slug, "season": season.name}
        mark = fingerprint(season, known.details[season.name])
        if mark == stored.get(season.name):
            unchanged.append(season.name)
            continue
        table = standings(season)
        tables["seasons"].append(scope | _season_row(season, table[0]) | {"fingerprint": mark})
        tables["standings"] += [scope | row._asdict() for row in table]
        pairs = zip(season.matches, known.details[season.name], strict=True)
        rows = [scope | _match_row(*pair) for pair in pairs]
        for prices, chances in (("odds", "early_market"), ("closing_odds", "closing_market")):
            priced = [row for row in rows if row[prices]]
            fair = without_margin(np.array([row[prices] for row in priced]).reshape(-1, 3))
            for row, values in zip(priced, fair.round(6).tolist(), strict=True):
                row[chances] = values
        tables["matches"] += rows
    for name, new_rows in tables.items():
        query = f"DELETE FROM stored.{name} WHERE league = ? AND season NOT IN ?"
        db.execute(query, [league.slug, unchanged])
        insert(db, name, new_rows)


def _season_row(season: Season, leader: Standing) -> Row:
    settled = [match for match in season.league_matches if match.settled]
    crowned = season.status in ("complete", "curtailed") and not leader.tie_unresolved
    return {
        "status": season.status,
        "teams": len(season.teams),
        "played": len(settled),
        "matches": season.match_count,
        "last_result": max((match.day for match in settled if match.day), default=None),
        "champion": leader.team if crowned else None,
    }


def _match_row(match: Match, merged: MergedMatch) -> Row:
    played = dict(zip(("home_goals_played", "away_goals_played"), match.score or (), strict=False))
    counted = match.counted._asdict() if match.counted else {}
    return counted | played | merged._asdict() | merged.key._asdict()
