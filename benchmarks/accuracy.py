"""The figures of docs/accuracy.md, from a home that `benchmarks.corpus` built.

python -m benchmarks.accuracy DATA HOME
"""

import csv
import pickle
import sys
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import peer
from benchmarks.corpus import BIG_FIVE
from benchmarks.tables import table
from storage import log
from storage.reader import reading
from updater.evaluation import backtest
from updater.evaluation.scores import SHARES, paired, ranked_score
from updater.home import Home
from updater.league.matches import Evidence, Shock
from updater.league.names import plain
from updater.model.parameters import parameters_from
from updater.model.state import summarise
from updater.model.timeline import timeline
from updater.queries.accuracy import without_evidence
from updater.simulation.forecast import forecast
from updater.steps.seasons import load_known

OTHERS = ("brasileirao", "championship", "eredivisie", "primeira-liga")
TEST_YEARS = (2021, 2022)
EVIDENCE = {
    "goals": (),
    "shots": ("shots", "on_target"),
    "shots, xG": ("shots", "on_target", "xg"),
    "all": Evidence._fields,
}
SIMULATIONS = 10_240
DEFAULTS = parameters_from({})


def interval(ours, theirs):
    return "{difference:+.4f} ({low:+.4f} to {high:+.4f})".format(**paired(ours, theirs))


@cache
def known(slug):
    with reading(HOME.history) as db:
        return load_known(db, slug)


def tested(slug, years=TEST_YEARS):
    return [season for season in known(slug).seasons if season.year in years]


def results(slug):
    return [m for season in known(slug).seasons for m in season.league_matches if m.score]


@cache
def walk(slug, evidence, parameters=DEFAULTS, **changes):
    def kept(match):
        return match._replace(
            evidence=Evidence(**{n: getattr(match.evidence, n) for n in EVIDENCE[evidence]})
        )

    seasons = [
        s._replace(matches=tuple(map(kept, s.matches)), **changes) for s in known(slug).seasons
    ]
    return backtest.walk(timeline(known(slug).league, seasons), parameters)


def predictions(slug, evidence, parameters=DEFAULTS, years=TEST_YEARS, **changes):
    names = {season.name for season in tested(slug, years)}
    return backtest.predict_matches(walk(slug, evidence, parameters, **changes), parameters, names)


def peer_chances(slug):
    """Kept in the home between runs, since the refits take minutes."""
    path = HOME.path / f"peer-{slug}.pickle"
    if not path.exists():
        path.write_bytes(
            pickle.dumps(peer.match_chances(results(slug), predictions(slug, "goals").matches))
        )
    return pickle.loads(path.read_bytes())


@cache
def match_rps(slug):
    made = predictions(slug, "all")
    chances = {
        "peer": peer_chances(slug),
        **{name: predictions(slug, name).chances for name in EVIDENCE},
    }
    chances |= {
        "market": made.market,
        "538": fivethirtyeight_matches(slug, made.matches),
        "goals, no gates": predictions(
            slug, "goals", DEFAULTS._replace(gate_home=0.0, gate_away=0.0)
        ).chances,
        "goals, one division": predictions(slug, "goals", entrants=()).chances,
    }
    return {name: ranked_score(values, made.outcomes) for name, values in chances.items()}


def pooled(slugs, *needed):
    scores = {
        name: np.concatenate([match_rps(slug)[name] for slug in slugs])
        for name in match_rps(slugs[0])
    }
    shared = ~np.isnan(sum(scores[name] for name in needed))
    return {name: values[shared] for name, values in scores.items()}


def match_tables():
    rows = []
    for label, slugs in [("big five", BIG_FIVE), *((slug, [slug]) for slug in BIG_FIVE + OTHERS)]:
        s = pooled(slugs, "peer", "market")
        means = [s[name].mean() for name in ("peer", *EVIDENCE, "market")]
        rows.append(
            [
                label,
                len(s["peer"]),
                *means,
                interval(s["goals"], s["peer"]),
                interval(s["all"], s["peer"]),
            ]
        )
    table(
        "Match RPS",
        ["League", "Matches", "Peer", *EVIDENCE, "Market", "Goals less peer", "All less peer"],
        rows,
    )
    s = pooled(BIG_FIVE, "538")
    rows = [
        [name, len(s[name]), s[name].mean(), s["538"].mean(), interval(s[name], s["538"])]
        for name in EVIDENCE
    ]
    table("Against FiveThirtyEight", ["Evidence", "Matches", "Ours", "Theirs", "Difference"], rows)
    s = pooled(BIG_FIVE + OTHERS, "goals")
    changes = ("goals, no gates", "goals, one division")
    rows = [
        [name, len(s[name]), f"{(s[name] - s['goals']).mean():+.6f}", interval(s[name], s["goals"])]
        for name in changes
    ]
    table("Leaving parts out, nine leagues", ["Model", "Matches", "Change", "Interval"], rows)


def fivethirtyeight_matches(slug, matches):
    clubs, listed = known(slug).league.clubs, {}
    for row in csv.DictReader(
        (DATA / "fivethirtyeight/spi_matches.csv").read_text("utf-8").splitlines()
    ):
        home, away = (clubs.get(plain(row[team])) for team in ("team1", "team2"))
        for shift in (-1, 0, 1):  # one known name and the date are enough to find a match
            day = date.fromisoformat(row["date"]) + timedelta(shift)
            listed[home, None, day] = listed[None, away, day] = [
                float(row[p]) for p in ("prob1", "probtie", "prob2")
            ]
    found = [
        listed.get((m.home, None, m.day)) or listed.get((None, m.away, m.day)) for m in matches
    ]
    return np.array([chances or [np.nan] * 3 for chances in found])


def season_rows(slug, evidence, seasons, simulations=SIMULATIONS):
    if evidence != "peer":
        return backtest.predict_seasons(walk(slug, evidence), seasons, DEFAULTS, simulations)
    rows = []
    for season in seasons:
        previous = next(s for s in known(slug).seasons if s.year == season.year - 1)
        for share, day in backtest.checkpoints(season):
            ours = backtest.outlook_on(walk(slug, "goals"), season, day, DEFAULTS, simulations)
            made = forecast(peer.fixed_outlook(results(slug), ours, day, previous))
            rows.append({"played": share} | backtest.score_season(season, ours.season, made.teams))
    return rows


def mean(rows, name):
    return float(np.mean([row[name] for row in rows]))


def season_tables():
    scores = {
        e: [r for slug in BIG_FIVE for r in season_rows(slug, e, tested(slug))]
        for e in ("peer", "goals", "all")
    }
    rows = [
        [
            name,
            mean(found, "position_rps"),
            f"{mean(found, 'position_rps') / mean(scores['peer'], 'position_rps') - 1:+.1%}",
        ]
        + [f"{mean(found, 'points_error'):.2f}", f"{mean(found, 'cover'):.1%}"]
        + [mean(early, "position_rps"), f"{mean(early, 'points_error'):.2f}"]
        for name, found in scores.items()
        for early in [[row for row in found if row["played"] == 0]]
    ]
    header = [
        "Model",
        "Position RPS",
        "Against peer",
        "Points error",
        "Cover",
        "Pre-season RPS",
        "Pre-season error",
    ]
    table("Seasons, big five", header, rows)
    with reading(HOME.history) as db:
        slugs = log.leagues(db)
    rows = []
    for evidence in ("goals", "all"):
        found = [
            row for slug in slugs for row in season_rows(slug, evidence, known(slug).seasons, 2048)
        ]
        covers = [
            f"{mean([r for r in found if r['played'] == share], 'cover'):.1%}" for share in SHARES
        ]
        early = [row for row in found if row["played"] == 0]
        rows.append(
            [
                evidence,
                len(found) // 4,
                f"{mean(found, 'cover'):.1%}",
                *covers,
                mean(early, "position_rps"),
            ]
        )
    table(
        "Cover, every league and season",
        ["Evidence", "Seasons", "All", "0%", "25%", "50%", "75%", "Pre-season RPS"],
        rows,
    )


def fivethirtyeight_seasons():
    """On its own dates. It publishes title and relegation odds and expected records, not positions."""
    errors = {name: [] for name in ("FiveThirtyEight", "goals", "all")}
    for slug in BIG_FIVE:
        for season in tested(slug, (2016, 2017, 2018)):
            path = (
                DATA
                / f"fivethirtyeight/season-forecasts/{slug}-{season.year}-{season.year + 1}.csv"
            )
            by_date = {}
            for row in csv.DictReader(path.read_text("utf-8").splitlines()):
                by_date.setdefault(row["last_updated"], {})[
                    known(slug).league.clubs[plain(row["name"])]
                ] = row
            for rows in by_date.values():
                _score_their_date(slug, season, rows, errors)
    rows = [[name, len(found), *np.mean(found, axis=0).tolist()] for name, found in errors.items()]
    table(
        "Season forecasts, 2016 to 2019",
        ["Model", "Forecasts", "Title Brier", "Relegation Brier", "Points error"],
        rows,
    )


def _score_their_date(slug, season, rows, errors):
    """Ours is for the last day on which it had seen no more matches than theirs had."""
    seen = (
        sum(float(row[f"current_{k}"]) for row in rows.values() for k in ("wins", "ties", "losses"))
        / 2
    )
    days = sorted(match.day for match in season.league_matches)
    if seen >= len(days):
        return
    day = days[int(seen)] - timedelta(1)
    then = season._replace(adjustments=())
    for name in errors:
        if name in EVIDENCE:
            teams = forecast(backtest.outlook_on(walk(slug, name), then, day, DEFAULTS, 2048)).teams
        else:
            teams = [
                {
                    "team": team,
                    "p_title": float(row["win_league"]),
                    "p_relegation": float(row["relegated"]),
                }
                | {"expected_points": 3 * float(row["wins"]) + float(row["ties"])}
                | {"positions": np.ones(len(rows)) / len(rows), "points_p05": 0, "points_p95": 0}
                for team, row in rows.items()
            ]
        scores = backtest.score_season(then, then, teams)
        errors[name].append(
            [scores[score] for score in ("title_brier", "relegation_brier", "points_error")]
        )


def closed_doors():
    days, rows = [date(2020, 3, 15), date(2020, 8, 3), date(2020, 11, 1), date(2021, 5, 24)], []
    for label, shocks in (("without", ()), ("with a shock", (Shock(None, 0.1, date(2020, 4, 1)),))):
        paths, scores = [], []
        for slug in BIG_FIVE[:4]:
            seasons = [s._replace(shocks=shocks * (s.year == 2019)) for s in known(slug).seasons]
            history = backtest.walk(
                timeline(known(slug).league, [*map(without_evidence, seasons)]), DEFAULTS
            )
            states = [[state for step, state in history if step.day <= day][-1] for day in days]
            paths.append([summarise(state, 18)["home_advantage"] for state in states])
            made = backtest.predict_matches(history, DEFAULTS, {"2019-20", "2020-21"})
            scores += ranked_score(made.chances, made.outcomes)[
                [m.day > days[0] for m in made.matches]
            ].tolist()
        rows.append(
            [label, *(f"{value:.3f}" for value in np.mean(paths, axis=0)), float(np.mean(scores))]
        )
    table(
        "Home advantage in 2020, four leagues, goals alone",
        ["", *map(str, days), "RPS behind closed doors"],
        rows,
    )


if __name__ == "__main__":
    DATA, HOME = Path(sys.argv[1]), Home.find(sys.argv[2])
    parts = {
        "matches": match_tables,
        "seasons": season_tables,
        "538": fivethirtyeight_seasons,
        "shock": closed_doors,
    }
    for part in sys.argv[3:] or parts:
        parts[part]()
