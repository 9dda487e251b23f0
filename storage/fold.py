"""Folds one league's events into what is currently known. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from storage import events as kinds
from storage.events import CATALOGUE, OPERATOR, AboutMatch, Event, MatchReported, Payload

P = TypeVar("P", bound=Payload)
NOT_ENTRIES = (kinds.LeagueDefined, kinds.EntryWithdrawn)


class MatchKey(NamedTuple):
    """Within a league. The date plays no part, since matches move."""

    season: str
    stage: str
    home: str
    away: str
    meeting: int


@dataclass
class Ledger:
    definition: dict[str, Any] = field(default_factory=dict)
    source_order: tuple[str, ...] = ()
    parameters: dict[str, dict[str, float]] = field(default_factory=dict)  # by who set them
    links: dict[str, str] = field(default_factory=dict)
    decided_names: set[str] = field(default_factory=set)  # by the operator
    reports: dict[str, dict[str, list[MatchReported]]] = field(default_factory=dict)
    standings: dict[str, kinds.StandingsReported] = field(default_factory=dict)  # by source
    entrants: list[kinds.TeamEntered] = field(default_factory=list)
    entries: list[Event] = field(default_factory=list)  # the decisions in force
    dismissed: list[Payload] = field(default_factory=list)  # withdrawn by the operator

    def apply(self, event: Event) -> None:
        match event.payload:
            case MatchReported() as report:
                by_source = self.reports.setdefault(report.season, {})
                by_source.setdefault(event.source, []).append(report)
            case kinds.TeamEntered() as entrant:
                self.entrants.append(entrant)
            case kinds.StandingsReported() as standings:
                self.standings[event.source] = standings
            case kinds.NameLinked(name=name, club=club):
                self._link(name, club, by_operator=event.source == OPERATOR)
            case kinds.LeagueDefined(definition=definition):
                self.definition = definition
            case kinds.SourcesOrdered(order=order):
                self.source_order = order
            case kinds.ParametersSet(values=values):
                self.parameters[event.source] = values
            case kinds.EntryWithdrawn(seq=seq):
                self.entries = [entry for entry in self.entries if entry.seq != seq]
        if event.source in (OPERATOR, CATALOGUE) and not isinstance(event.payload, NOT_ENTRIES):
            self.entries.append(event)

    def copy(self) -> "Ledger":
        """A ledger to which names and reports can be applied without changing this one."""
        reports = {
            season: {source: list(said) for source, said in by_source.items()}
            for season, by_source in self.reports.items()
        }
        return replace(
            self,
            links=dict(self.links),
            decided_names=set(self.decided_names),
            reports=reports,
            entries=list(self.entries),
        )

    def club(self, name: str) -> str:
        while (linked := self.links.get(name, name)) != name:
            name = linked
        return name

    @property
    def clubs(self) -> dict[str, str]:
        """By each name that has been seen."""
        return {name: self.club(name) for name in self.links}

    def key(self, match: AboutMatch) -> MatchKey:
        home, away = self.club(match.home), self.club(match.away)
        return MatchKey(match.season, match.stage, home, away, match.meeting)

    def last_reports(self, season: str, source: str) -> dict[MatchKey, MatchReported]:
        return {self.key(r): r for r in self.reports.get(season, {}).get(source, [])}

    def entries_of(self, kind: type[P]) -> Iterator[tuple[Event, P]]:
        return ((e, e.payload) for e in self.entries if isinstance(e.payload, kind))

    @property
    def parameter_values(self) -> dict[str, float]:
        return self.parameters.get(kinds.PRODUCT, {}) | self.parameters.get(OPERATOR, {})

    def _link(self, name: str, club: str, *, by_operator: bool) -> None:
        if by_operator:
            self.decided_names.add(name)
        elif name in self.decided_names:
            return
        self.links[name] = name
        # Linking a club to one of its own other names renames it, and must not make a loop.
        if self.club(club) in (name, club):
            self.links[club] = club
        self.links[name] = club


def fold(events: Sequence[Event]) -> Ledger:
    withdrawn_by = {
        event.payload.seq: event.source
        for event in events
        if isinstance(event.payload, kinds.EntryWithdrawn)
    }
    ledger, withdrawn_file_ends = Ledger(), 0
    for event in events:
        if event.seq in withdrawn_by:
            if isinstance(event.payload, kinds.FileImported):
                withdrawn_file_ends = event.seq + event.payload.events
            if withdrawn_by[event.seq] == OPERATOR:
                ledger.dismissed.append(event.payload)
        elif event.seq > withdrawn_file_ends or not isinstance(event.payload, MatchReported):
            ledger.apply(event)
    return ledger
