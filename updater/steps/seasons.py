"""From the folded log to the seasons that the pure core works on."""

from datetime import date, timedelta
from typing import NamedTuple

from storage import log
from storage.events import (
    OPERATOR,
    Event,
    Payload,
    PointsAdjusted,
    ResultEntered,
    ShockEntered,
    SquadValuesSet,
)
from storage.fold import Ledger, fold
from storage.merge import MergedMatch, merged_matches
from storage.tables import Connection
from updater.errors import SeasoncastError
from updater.league.definition import League, start_year
from updater.league.matches import (
    REGULAR,
    Adjustment,
    Entrant,
    Evidence,
    Match,
    Ruling,
    Season,
    Shock,
)
from updater.league.names import every_name
from updater.model.parameters import Parameters, parameters_from

SAME_DECISION = timedelta(14)


class Known(NamedTuple):
    """Everything that the log says about one league."""

    ledger: Ledger
    league: League
    seasons: list[Season]  # oldest first
    details: dict[str, list[MergedMatch]]  # by season, in the order of its matches
    parameters: Parameters

    @property
    def names(self) -> dict[str, str]:
        return every_name(self.league.clubs, self.ledger.clubs)


def load_known(db: Connection, league: str, up_to: int | None = None) -> Known:
    events = log.read(db, league, up_to)
    if not events:
        raise SeasoncastError(f"This home has no {league} yet. Run `seasoncast update {league}`.")
    return known_from(fold(events))


def known_from(ledger: Ledger) -> Known:
    """Catalogue facts wait until results reach their date, so that a cut file sees no future."""
    league = League(**ledger.definition)
    seasons, details = [], {}
    newest = max(ledger.reports, default="")
    for name in sorted(ledger.reports):
        entries = [e for e in ledger.entries if getattr(e.payload, "season", None) == name]
        own = [entry for entry in entries if entry.source == OPERATOR]
        season, merged = _season(ledger, league, name, own)
        horizon = date.max if name < newest else _horizon(season)
        facts = [
            e
            for e in entries
            if e.source != OPERATOR and (takes_effect(e.payload) or date.min) <= horizon
        ]
        if facts:
            season, merged = _season(ledger, league, name, [*facts, *own])
        if (season.rules.last_day or date.min) > horizon:
            season = season._replace(rules=season.rules.model_copy(update={"ending": "played"}))
        if season.teams:
            seasons.append(_with_priors(season, ledger, own)._replace(superseded=name < newest))
            details[name] = merged
    return Known(ledger, league, seasons, details, parameters_from(ledger.parameter_values))


def _season(
    ledger: Ledger, league: League, name: str, entries: list[Event]
) -> tuple[Season, list[MergedMatch]]:
    """Later entries outrank earlier ones."""
    results = [entry.payload for entry in entries[::-1] if isinstance(entry.payload, ResultEntered)]
    merged = merged_matches(ledger, name, results)
    teams = {team for m in merged if m.key.stage == REGULAR for team in (m.key.home, m.key.away)}
    # A play-off against another division's club is no part of this league's history.
    merged = [match for match in merged if {match.key.home, match.key.away} <= teams]
    year, matches = start_year(name), tuple(map(_match, merged))
    adjustments = tuple(a for a in _adjustments(ledger, entries) if a.team in teams)
    return Season(
        name, year, league.rules_in(year), tuple(sorted(teams)), matches, adjustments
    ), merged


def _with_priors(season: Season, ledger: Ledger, entries: list[Event]) -> Season:
    """Add what the model is told apart from results."""
    shocks, values = [], {}
    for _, entry, _ in entries:
        if isinstance(entry, ShockEntered):
            shocks.append(Shock(entry.team and ledger.club(entry.team), entry.size, entry.day))
        elif isinstance(entry, SquadValuesSet):
            values = {ledger.club(team): value for team, value in entry.values.items()}
    entered = (entrant for entrant in ledger.entrants if entrant.season == season.name)
    return season._replace(
        shocks=tuple(
            sorted((s for s in shocks if s.team in (None, *season.teams)), key=lambda s: s.day)
        ),
        entrants=tuple(Entrant(ledger.club(e.team), e.from_above, e.quality) for e in entered),
        squad_values=tuple(sorted(values.items())),
    )


def _adjustments(ledger: Ledger, entries: list[Event]) -> list[Adjustment]:
    """An operator may enter a deduction that a later catalogue ships. It counts once."""
    own: list[Adjustment] = []
    shipped: list[Adjustment] = []
    for source, entry, _ in entries:
        if isinstance(entry, PointsAdjusted):
            adjustment = Adjustment(ledger.club(entry.team), entry.points, entry.day)
            (own if source == OPERATOR else shipped).append(adjustment)
    for team, points, day in own:
        twins = [
            a for a in shipped if a[:2] == (team, points) and abs(a.day - day) <= SAME_DECISION
        ]
        if twins:
            shipped.remove(min(twins, key=lambda twin: abs(twin.day - day)))
    return sorted([*shipped, *own])


def _horizon(season: Season) -> date:
    """The day up to which no result is missing."""
    last = max((match.day for match in season.matches if match.settled and match.day), default=None)
    if not season.teams or season.status == "complete":
        return date.max
    coming = [
        m.day
        for m in season.league_matches
        if not m.settled and m.day and m.day > (last or date.min)
    ]
    return min(coming, default=last or date.max)


def takes_effect(entry: Payload) -> date | None:
    ruling = getattr(entry, "ruling", None)
    return (ruling and ruling.day) or getattr(entry, "day", None)


def _match(merged: MergedMatch) -> Match:
    ruling = None
    if merged.ruling:
        ruling = Ruling(**merged.ruling.model_dump())
    elif merged.awarded_goals:
        ruling = Ruling.from_score(*merged.awarded_goals)
    _, stage, home, away, meeting = merged.key
    called_off = merged.status in ("postponed", "cancelled", "abandoned")
    day = None if called_off else merged.day
    winner = {"home": home, "away": away, None: None}[merged.winner]
    prices = merged.closing_odds or merged.odds
    evidence = Evidence(
        merged.shots, merged.shots_on_target, merged.xg, prices, bool(merged.closing_odds)
    )
    return Match(
        home, away, day, merged.score, ruling, merged.round, stage, meeting, winner, evidence
    )
