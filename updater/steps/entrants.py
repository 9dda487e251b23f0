"""Freezes what a team brings from another division, so that no later change there reaches here."""

from collections.abc import Sequence
from itertools import pairwise

from storage.events import PRODUCT, Event, TeamEntered
from storage.tables import Connection, Row, saved_query, select
from updater.steps.seasons import Known


def entrant_events(db: Connection, known: Known, neighbours: Sequence[Row]) -> list[Event]:
    events = []
    for before, season in pairwise(known.seasons):
        new = set(season.teams) - set(before.teams) - {entrant.team for entrant in season.entrants}
        for other in neighbours:
            if new and other["season"] == known.league.season_name(season.year - 1):
                finals = select(db, saved_query("final_quality"), other["league"], other["season"])
                above = other["tier"] < known.league.tier
                entered = (
                    TeamEntered(season=season.name, origin=other["league"], from_above=above, **row)
                    for row in finals
                    if row["team"] in new
                )
                events += [Event(PRODUCT, entry) for entry in entered]
    return events
