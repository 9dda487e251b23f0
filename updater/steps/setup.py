"""Puts a league's definition and the shipped defaults in the log, so that it alone is enough."""

import difflib
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from storage import events
from storage.events import CATALOGUE, PRODUCT, Event, Payload
from storage.fold import Ledger
from storage.tables import Connection, Row, saved_query, select
from updater.errors import UsageError
from updater.home.settings import Settings, explain
from updater.league import catalogue
from updater.league.definition import League
from updater.model import ENGINE
from updater.model.parameters import default_values
from updater.steps.job import fingerprint


class Setup(NamedTuple):
    league: League
    source_order: tuple[str, ...]
    simulations: int
    facts: tuple[Payload, ...]  # the catalogue's deductions and rulings
    neighbours: Sequence[Row] = ()  # which may have news of entering teams

    @property
    def fingerprint(self) -> str:
        return fingerprint(self, default_values(), ENGINE)


def league_setup(slug: str, settings: Settings, logged: dict[str, Any] | None = None) -> Setup:
    """The catalogue's entry under the user's own keys; failing both, what the log last had."""
    own = settings.league(slug).model_extra or {}
    fields = catalogue.entry(slug)
    facts = (
        *(events.PointsAdjusted(**fact) for fact in fields.pop("deductions", ())),
        *(events.ResultEntered(**fact) for fact in fields.pop("results", ())),
    )
    if not (fields or own or logged):
        close = difflib.get_close_matches(
            slug.lower(), {*catalogue.slugs(), *settings.league_slugs} - {slug}, 1
        )
        raise UsageError(
            f"There is no league called {slug!r}. {f'Did you mean {close[0]}? ' if close else ''}"
            "`seasoncast leagues` lists the catalogue; config.toml can define others."
        )
    fields = fields or ({"name": slug} if own else logged) or {}
    try:
        league = League(**_overlay(fields, own) | {"slug": slug})
    except ValidationError as error:
        problems = explain(error, League, f"leagues.{slug}.")
        raise UsageError(f"Wrong setting in config.toml:\n{problems}") from None
    return Setup(league, settings.sources.order, settings.simulations, facts)


def _overlay(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    tables = {key for key in base.keys() & top.keys() if type(base[key]) is type(top[key]) is dict}
    return base | top | {key: _overlay(base[key], top[key]) for key in tables}


def setup_events(setup: Setup, ledger: Ledger) -> list[Event]:
    """Whatever the log does not say yet."""
    definition = setup.league.model_dump(mode="json")
    changes = []
    if definition != ledger.definition:
        changes.append(Event(CATALOGUE, events.LeagueDefined(definition=definition)))
    if setup.source_order != ledger.source_order:
        changes.append(Event(PRODUCT, events.SourcesOrdered(order=setup.source_order)))
    if (defaults := default_values()) != ledger.parameters.get(PRODUCT):
        changes.append(Event(PRODUCT, events.ParametersSet(values=defaults)))
    shipped = {entry.payload: entry.seq for entry in ledger.entries if entry.source == CATALOGUE}
    gone = (seq for fact, seq in shipped.items() if fact not in setup.facts)
    new = (fact for fact in setup.facts if fact not in shipped and fact not in ledger.dismissed)
    payloads = [*(events.EntryWithdrawn(seq=seq) for seq in gone), *new]
    return changes + [Event(CATALOGUE, payload) for payload in payloads]


def neighbouring_seasons(db: Connection, league: League) -> list[Row]:
    """The finished seasons of the divisions just above and below, in the same country."""
    return select(db, saved_query("neighbouring_seasons"), league.country, league.tier)
