"""The papers' studies, on invented leagues and, briefly, on the paper's own season."""

from datetime import date

import numpy as np
import pytest

from tests.support.feed import publish
from tests.support.homes import configure
from tests.support.leagues import TINY, as_season, invented
from updater.demo.invented import CLUBS
from updater.studies.features import compare_features, examples_of
from updater.studies.home_advantage import study_home_advantage
from updater.studies.page import study_page

BREAK = date(2021, 7, 1)


def seasons_losing_home_advantage():
    seasons = [invented(year, CLUBS[:12]) for year in range(2018, 2023)]
    return [
        as_season([m._replace(score=(m.score[0] + (m.day < BREAK), m.score[1])) for m in s])
        for s in seasons
    ]


def test_models_are_compared_on_the_held_out_matches(cli, feed, home, tmp_path):
    configure(home)
    for year in (2022, 2023):
        publish(feed, invented(year))
    cli("update")
    options = [
        "--season",
        "2023-24",
        "--holdout",
        6,
        "--draws",
        200,
        "--output",
        tmp_path / "page.html",
    ]
    rows = cli.rows("study", "models", TINY, *options, "--model", "squad-nh", "--model", "zip")
    assert [(row["model"], row["matches"], row["note"]) for row in rows[:2]] == [
        ("squad-nh", 6, "no squad values"),
        ("zip", 6, ""),
    ]
    assert rows[2]["model"] == "live" and max(row["elpd_diff"] for row in rows[:2]) == 0
    assert 0 < rows[1]["gate_home"] < 0.3 and all(
        0 < row["rps"] < row["de_finetti"] < 2 for row in rows
    )
    assert (tmp_path / "page.html").read_text("utf-8").count("data:image/svg+xml") == 5
    assert "too few" in cli("study", "models", TINY, "--season", "2023", code=2).err


def test_a_known_fall_in_home_advantage_is_found():
    study = study_home_advantage(
        {"one": seasons_losing_home_advantage()}, BREAK, ("one", *CLUBS[:2]), 200, print
    )
    before, after = study.sections[0].rows
    assert before["home_advantage"] - after["home_advantage"] == pytest.approx(1, abs=0.3)
    assert study.sections[1].rows[1]["p"] < 0.05 and "Ashmere Rovers v" in study_page(study, [])


def test_nothing_from_the_test_season_reaches_a_feature():
    *past, test = seasons_losing_home_advantage()
    rewritten = test._replace(matches=tuple(match._replace(score=(0, 5)) for match in test.matches))
    honest, tampered = (examples_of([*past, season], BREAK, 200) for season in (test, rewritten))
    assert all(map(np.array_equal, honest.sets + honest.sampled, tampered.sets + tampered.sampled))
    rows = compare_features({"one": [*past, test]}, BREAK, 200, print)
    assert len(rows) == 3 * 6 + 2 and {row["matches"] for row in rows} == {132}


def test_dynamic_zip_as_published_reproduces_the_paper(cli, data):
    cli("import", "brasileirao", data / "football-data/new/BRA.csv")
    row, _ = cli.rows(
        "study",
        "models",
        "brasileirao",
        "--season",
        2021,
        "--as-published",
        "--model",
        "dynamic-zip",
        "--draws",
        600,
    )
    assert row["de_finetti"] == pytest.approx(0.5984, abs=0.01)


def test_the_other_studies_run_from_the_command_line_with_their_defaults(cli, feed, home):
    configure(home)
    for year in (2018, 2019, 2020):
        publish(feed, invented(year))
    cli("update")
    assert (
        "Welch" not in cli("study", "home-advantage", TINY, "--draws", 100).out
    )  # one period after
    rows = cli.rows("study", "features", TINY, "--test-season", "2020-21", "--draws", 100)
    assert rows[-1]["model"] == "live" and len(list(home.path.glob("studies/*.html"))) == 2
