"""The whole service on real results."""

import subprocess
import sys

import pytest

from tests.support.homes import column, query, sizes
from tests.support.processes import COMMAND, process, wait_until

HOLD_OPEN = (
    "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); print(flush=True);"
    "input(); print(len(db.sql('FROM latest_odds').fetchall()))"
)
TOTALS = "SELECT sum(p_title) AS title, sum(p_relegation) AS down FROM latest_odds"


def test_the_daemon_follows_a_season_while_a_reader_holds_the_history(
    data, feed, home, monkeypatch
):
    monkeypatch.setenv("SEASONCAST_SERVICE__POLL_MINUTES", "0.001")
    monkeypatch.setenv("SEASONCAST_SERVICE__PORT", "0")
    for seasons in ("201*", "202[0-3]*"):
        feed.serve_folder(data / "openfootball", f"{seasons}/en.1.json")
    first, *later = sorted((data / "openfootball/versions/2024-25-en.1").iterdir())

    def serve_and_wait(version):
        """The second poll after a change starts only once the first is published."""
        feed.documents["2024-25/en.1.json"] = version.read_bytes()
        feed.requests.clear()
        wait_until(lambda: [p for p, _ in feed.requests].count("2024-25/en.1.json") >= 2, version)
        assert query(home, TOTALS)[0] == pytest.approx({"title": 1, "down": 3})

    feed.documents["2024-25/en.1.json"] = first.read_bytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with process(*COMMAND, "run", "premier-league") as daemon:
        serve_and_wait(first)
        with process(sys.executable, "-c", HOLD_OPEN, home.history, **pipes) as reader:
            reader.stdout.readline()
            played = [20]
            for version in later:
                serve_and_wait(version)
                played += column(home, "SELECT played FROM seasons WHERE season = '2024-25'")
            before = sizes(home)
            serve_and_wait(later[-1])
            assert sizes(home) == before
            assert reader.communicate("\n")[0] == "20\n"
        daemon.terminate()
        assert daemon.wait() == 0
    assert played == sorted(played) and played[-1] == 380 and len(set(played)) == 30
    table = query(
        home, "SELECT team, points FROM standings WHERE season = '2024-25' ORDER BY position"
    )
    assert table[0] == {"team": "Liverpool", "points": 84}
    assert [row["points"] for row in table] == [
        84, 74, 71, 69, 66, 66, 65, 61, 56, 56, 54, 53, 48, 43, 42, 42, 38, 25, 22, 12
    ]  # fmt: skip
    assert (home.reports / "latest" / "index.html").exists()


def test_brazil_2022_from_300_matches_to_the_end(cli, data, home, tmp_path):
    whole = data / "football-data/new/BRA.csv"
    (tmp_path / "BRA.csv").write_bytes(b"".join(whole.read_bytes().splitlines(True)[:-80]))
    cli("import", "brasileirao", tmp_path / "BRA.csv")
    assert query(home, TOTALS)[0] == pytest.approx({"title": 1, "down": 4})
    assert column(home, "SELECT count(*) FROM match_odds WHERE NOT backfilled") == [80]
    cli("import", "brasileirao", whole)
    leader = cli.rows("table", "brasileirao")[0]
    assert (leader["season"], leader["team"], leader["points"]) == ("2022", "Palmeiras", 81)


@pytest.mark.parametrize(
    ("league", "path", "misdated"),
    [
        ("premier-league", "2019-20/en.1.json", 66),
        ("championship", "2019-20/en.2.json", 77),
        ("league-one", "2025-26/en.3.json", 85),
    ],
)
def test_real_files_with_wrong_years(cli, data, home, league, path, misdated):
    cli("import", league, data / "openfootball" / path)
    moved = "SELECT count(*) FROM events WHERE payload.day <> payload.listed_date"
    assert column(home, f"{moved} AND payload.status = '\"played\"'") == [misdated]
    assert not query(home, "FROM matches WHERE day < (season[:4] || '-08-01')::DATE")


def test_the_filter_agrees_with_nuts(cli, data):
    cli("import", "premier-league", *data.glob("openfootball/201[89]-*/en.1.json"))
    for row in cli.rows("audit", "premier-league", "--draws", 3000):
        assert row["r_hat"] < 1.02 and row["divergences"] == 0
        assert row["mean_gap"] < 0.02 and row["sd_gap"] < 0.1
