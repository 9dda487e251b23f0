"""Why odds moved: the news between two forecasts is added piece by piece, under one seed."""

from functools import cache

from updater.arrays import Array
from updater.league.fixtures import remaining_fixtures
from updater.league.matches import Match
from updater.simulation.counts import simulate
from updater.simulation.outlook import Outlook, Row

# Every run shares its random numbers, so differences need far fewer seasons than levels do.
SIMULATIONS = 20_480

Chances = dict[tuple[str, str], float]  # by team and zone


def explain(before: Outlook, after: Outlook, p_before: Chances, p_after: Chances) -> list[Row]:
    """Own results come first, then everyone else's, then what all of them said about strength."""
    teams = before.season.teams
    base = before._replace(simulations=min(before.simulations, SIMULATIONS))
    known = {_key(match): match for match in before.season.matches}
    news = frozenset(
        match
        for match in after.season.matches
        if match.settled and match.counted != known.get(_key(match), Match("", "")).counted
    )

    @cache
    def zones_given(results: frozenset[Match], *, revised: bool = False) -> dict[str, Array]:
        matches = known | {_key(match): match for match in results}
        outlook = base._replace(season=before.season._replace(matches=tuple(matches.values())))
        if revised:
            outlook = outlook._replace(state=after.state, day=after.day)
        counts = simulate(outlook, remaining_fixtures(outlook.season, outlook.day))
        return {zone: count / base.simulations for zone, count in counts.zones.items()}

    rows = []
    for team, zone in (key for key in p_after if key in p_before):
        own = frozenset(match for match in news if team in (match.home, match.away))
        runs = (
            zones_given(frozenset()),
            zones_given(own),
            zones_given(news),
            zones_given(news, revised=True),
        )
        start, with_own, with_all, end = (float(run[zone][teams.index(team)]) for run in runs)
        rows.append(
            {
                "team": team,
                "zone": zone,
                "p_before": p_before[team, zone],
                "p_after": p_after[team, zone],
                "own_results": with_own - start,
                "other_results": with_all - with_own,
                "strengths": end - with_all,
            }
        )
    return rows


def _key(match: Match) -> tuple[str, str, str, int]:
    return match.stage, match.home, match.away, match.meeting
