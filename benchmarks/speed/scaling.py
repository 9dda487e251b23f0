"""The same work at the usual size and at ten times that."""

from benchmarks.speed import homes
from benchmarks.speed.interfaces import new_round
from benchmarks.speed.timing import command, typical
from benchmarks.tables import table
from updater.home import Home


def by_seasons(feed, home, times):
    league = homes.invented(feed, "long", 20, 4 * times)
    homes.follow(home, league)
    yield "First load", command(home, "update")
    yield "`update`", typical(new_round, home, league, runs=1)
    yield "`verify`", command(home, "verify")
    yield "`backtest`", command(home, "backtest", "long", "--from", "1950")
    yield "`tune`", typical(command, home, "tune", "--dry-run", runs=1)


def by_leagues(feed, home, times):
    leagues = [homes.invented(feed, f"league-{n}", 20, 6) for n in range(times)]
    homes.follow(home, *leagues)
    yield "First load", command(home, "update")
    for league in leagues:
        league.next_round()
    for name in ("update", "report", "verify"):
        yield f"`{name}`", command(home, name)


def by_simulations(feed, home, times):
    homes.follow(home, homes.invented(feed, "plain", 20, 6))
    command(home, "update")
    yield "`forecast`", command(home, "forecast", "plain", "--simulations", 1_000_000 * times)


def main(feed, folder):
    rows = []
    for sizes, work in (
        ("4 and 40 seasons", by_seasons),
        ("1 and 10 leagues", by_leagues),
        ("1 and 10 million simulations", by_simulations),
    ):
        usual, large = (dict(work(feed, Home(folder / f"{work.__name__}-{n}"), n)) for n in (1, 10))
        for label, cost in usual.items():
            growth = (f"{more / less:.1f}" for less, more in zip(cost, large[label], strict=True))
            rows.append([sizes, label, cost, large[label], *growth])
    table(
        "At ten times the size", ["Sizes", "Work", "Usual", "Tenfold", "× time", "× memory"], rows
    )
