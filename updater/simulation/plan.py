"""The rest of a season as arrays, whose shapes depend on the league and never on the round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from updater.arrays import Array
from updater.league.fixtures import Fixture
from updater.league.matches import Season
from updater.league.playoffs import Ties, ties_so_far
from updater.league.ranking import Records
from updater.league.table import records_so_far
from updater.model.dynamics import advance, transition
from updater.simulation.outlook import Outlook, assumed_scorelines, rates_for, slots_and_days


class Batches(NamedTuple):
    """Fixtures in date order, two rounds to a batch. The last batch is always the season's end."""

    home: Array  # [batch, fixture]: slots
    away: Array
    log_rates: Array  # [batch, side, fixture]: the mean, on the fixture's own day
    stream: Array  # [batch, fixture]: which random numbers belong to this fixture
    given: Array  # [batch, fixture]: true where those numbers are the goals themselves
    kept: Array  # [batch, dimension]: how a season's strengths move on from the batch before
    spread: Array


class Given(NamedTuple):
    """A fixture whose scores are drawn beforehand, from a distribution of the user's choosing."""

    stream: int
    scorelines: Array  # [home goals, away goals]


class Plan(NamedTuple):
    root: Array  # [dimension, dimension]: the posterior covariance's Cholesky factor
    batches: Batches
    first_batch: Array
    rows: Array  # [meeting, opponent, team]: where the team's goals are among the batches, or −1
    away: Array  # [meeting, opponent, team]
    next_rows: Array  # [fixture]: the hosts' rows in the next two rounds
    so_far: Records
    scoring: Array  # both gates and the low-score term
    ties: Ties
    final_mean: Array  # [dimension]: the state when play-offs begin


def make_plan(outlook: Outlook, fixtures: Sequence[Fixture]) -> tuple[Plan, list[Given]]:
    season, state, parameters = outlook.season, outlook.state, outlook.parameters
    teams, meetings = len(season.teams), season.rules.most_meetings
    shape = (-(-meetings * (teams - 1) // 2), teams)
    start = shape[0] * teams - len(fixtures)
    home, away, stream, days = np.zeros((4, shape[0] * teams), np.int32)
    rows = np.full((meetings, teams, teams), -1, np.int32)
    visiting = np.zeros(rows.shape, bool)
    home[start:], away[start:], days[start:] = slots_and_days(outlook, fixtures)
    for row, fixture in enumerate(fixtures, start):
        host, visitor = int(home[row]), int(away[row])
        layer = _layer(fixture, host > visitor, rows[: season.rules.meetings, host, visitor])
        rows[layer, visitor, host] = _host_row(row, teams)
        rows[layer, host, visitor] = _host_row(row, teams) + teams
        visiting[layer, host, visitor] = True
        low, high = sorted((host, visitor))
        stream[row] = (high * (high - 1) // 2 + low) * meetings + layer
    given = {
        row: Given(int(stream[row]), assumed_scorelines(outlook, fixture))
        for row, fixture in enumerate(fixtures, start)
        if fixture[:3] in outlook.outcomes
    }
    first_batch = start // teams
    days[:start] = days[start] if fixtures else 0
    batch_days = days.reshape(shape).mean(axis=1) * (np.arange(shape[0]) >= first_batch)
    moves = transition(state.slots, np.diff(batch_days, prepend=0), parameters)
    kept, gained = np.array(moves, np.float32)
    log_rates = rates_for(outlook, home, away, days).mean.astype(np.float32)
    plan = Plan(
        root=np.linalg.cholesky(state.covariance).astype(np.float32),
        batches=Batches(
            home=home.reshape(shape),
            away=away.reshape(shape),
            log_rates=log_rates.reshape(*shape, 2).mT,
            stream=stream.reshape(shape),
            given=np.isin(np.arange(len(home)), list(given)).reshape(shape),
            kept=kept,
            spread=np.sqrt(gained),
        ),
        first_batch=np.int32(first_batch),
        rows=rows,
        away=visiting,
        next_rows=_host_row(np.minimum(start + np.arange(teams), len(home) - 1), teams),
        so_far=_so_far(season),
        scoring=np.array(parameters.scoring, np.float32),
        ties=ties_so_far(season),
        final_mean=advance(state, days[-1], parameters).mean.astype(np.float32),
    )
    return plan, list(given.values())


def _layer(fixture: Fixture, reversed_pair: bool, rows: Array) -> int:
    """Which of the pair's meetings this is. It is the same in every forecast, if it is free."""
    if fixture.after_split:
        return len(rows)
    own = 2 * (fixture.meeting - 1) + reversed_pair
    return next(n % len(rows) for n in range(own, own + len(rows)) if rows[n % len(rows)] < 0)


def _host_row(fixture: Array, width: int) -> Array:
    """Where a host's goals are in [batch, side, fixture], flattened."""
    return fixture + fixture // width * width


def _so_far(season: Season) -> Records:
    """A split that is still to be made is marked −1, so that making it compiles nothing new."""
    records = records_so_far(season)
    if season.rules.ending != "played":
        return records
    half = np.full((len(season.teams), 1), -1) if records.half is None else records.half
    return records._replace(
        yet_to_meet=None, half=half.astype(np.int8) if season.rules.split else None
    )
