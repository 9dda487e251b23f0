"""Scores, the backtest and the track record."""

import csv
from datetime import UTC, date, datetime

import numpy as np
import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, job_for, query, sizes
from tests.support.leagues import TINY, invented
from updater.actions.update import update
from updater.evaluation.scores import match_scores, paired, ranked_score


def test_scores_by_hand():
    scores = match_scores(np.array([[0.5, 0.3, 0.2]]), np.array([1]))
    expected = {
        "rps": (0.25 + 0.04) / 2,
        "log_loss": -np.log(0.3),
        "de_finetti": 0.78,
        "hit_rate": 0,
    }
    assert {name: value[0] for name, value in scores.items()} == pytest.approx(expected)
    gap = paired(np.array([1.0, 3.0]), np.zeros(2))
    assert (gap["difference"], gap["high"]) == pytest.approx((2, 3.96))


def test_backtest_writes_every_match_and_stores_nothing(cli, running, tmp_path):
    before = sizes(running)
    (rps, *_) = cli.rows(
        "backtest", TINY, "--from", "2022-23", "--predictions", tmp_path / "out.csv"
    )
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert list(rows[0]) == [
        "season",
        "date",
        "home",
        "away",
        "home_goals",
        "away_goals",
        "p_home",
        "p_draw",
        "p_away",
    ]
    chances = np.array(
        [[float(row[f"p_{side}"]) for side in ("home", "draw", "away")] for row in rows]
    )
    outcomes = 1 - np.sign([int(row["home_goals"]) - int(row["away_goals"]) for row in rows])
    assert rps["matches"] == len(rows) == 45 and rps["ours"] == pytest.approx(
        ranked_score(chances, outcomes).mean()
    )
    seasons = cli.rows("backtest", TINY, "--from", "2022", "--show", "seasons")
    assert [row["played"] for row in seasons] == ["0%", "25%", "50%", "75%", "all"]
    assert seasons[3]["points_error"] < seasons[0]["points_error"]
    assert max(map(len, cli("backtest", TINY, "--from", "2022").out.splitlines())) <= 80
    assert sizes(running) == before


def test_the_backtest_gives_the_odds_that_the_service_gave(cli, running, tmp_path):
    cli(
        "backtest",
        TINY,
        "--from",
        "2023-24",
        "--show",
        "matches",
        "--predictions",
        tmp_path / "out.csv",
    )
    opener = next(
        row
        for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
        if row["date"] == "2023-09-02"
    )
    stored = column(
        running,
        "SELECT p_home FROM match_odds WHERE round = 3 AND home = ? AND away = ?",
        opener["home"],
        opener["away"],
    )
    assert stored == [pytest.approx(float(opener["p_home"]))]


def test_the_track_record_holds_only_what_was_published_before_kickoff(feed, home):
    configure(home)
    for known_by, now in (
        (date(2023, 8, 21), "2023-08-26T16:00"),
        (date(2023, 8, 28), "2023-08-29"),
        (date(2023, 9, 4), "2023-09-05"),
    ):
        publish(feed, invented(), known_by)
        update(job_for(home, datetime.fromisoformat(now).replace(tzinfo=UTC)), [TINY])
    record = query(home, "FROM track_record")
    # The first forecast came an hour after round 3 had kicked off, in time only for its Sunday match.
    assert sorted(str(row["day"]) for row in record if row["is_last"]) == [
        "2023-08-27",
        "2023-09-02",
        "2023-09-02",
        "2023-09-03",
    ]
    assert len(record) == 7
    for row in record:
        scores = match_scores(
            np.array([[row["p_home"], row["p_draw"], row["p_away"]]]),
            np.array([["home", "draw", "away"].index(row["outcome"])]),
        )
        assert (row["rps"], row["log_loss"]) == pytest.approx(
            (scores["rps"][0], scores["log_loss"][0])
        )
