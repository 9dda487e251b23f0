from datetime import date

import pytest

from tests.support.feed import publish
from tests.support.leagues import TINY, invented
from updater.api import History, SeasoncastError


def test_frames_give_the_commands_answers(cli, running):
    history = History(running.path)
    assert history.table(TINY, as_of=date(2023, 8, 22)).to_dict("records") == cli.rows(
        "table", TINY, "--as-of", "2023-08-22"
    )
    for frame, rows, name in (
        (history.forecast(TINY), cli.rows("forecast", TINY), "p_title"),
        (
            history.forecast(TINY, "zones", assume="Cindervale -6"),
            cli.rows("forecast", TINY, "--show", "zones", "--assume", "Cindervale -6"),
            "probability",
        ),
        (
            history.match(TINY, "cindervale", "elverstone"),
            cli.rows("match", TINY, "cindervale", "elverstone"),
            "p_draw",
        ),
        (history.status(), cli.rows("status"), "played"),
    ):
        assert list(frame) == list(rows[0]) and frame[name].tolist() == [row[name] for row in rows]
    assert history.strengths(TINY, "CINDERVALE")["round"].tolist() == [0, 1, 2, 3, 4, 5]
    with pytest.raises(SeasoncastError, match="not a date"):
        history.table(TINY, as_of="March")


def test_each_call_sees_the_newest_copy(cli, feed, running):
    history, played = History(), "SELECT max(played) AS n FROM standings WHERE season = ?"
    assert history.sql(played, "2023-24").n[0] == 5
    publish(feed, invented())
    cli("update")
    assert history.sql(played, "2023-24").n[0] == 10
