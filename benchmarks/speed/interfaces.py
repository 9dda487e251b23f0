"""Each way in to the product, for one league in one home. Each function yields labels and costs."""

import re
from copy import copy
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.speed.homes import YEAR, season_name
from benchmarks.speed.timing import command, in_process, repeated, typical
from tests.support.homes import column
from updater.api import History
from updater.service.cycle import Service

COOKBOOK = Path(__file__).parents[2] / "docs/sql.md"
DAY = f"{YEAR}-10-01"
RESULTS = """SELECT day AS date, home, away, home_goals, away_goals FROM matches
WHERE league = ? AND season = ? AND stage = 'regular' AND status = 'played' ORDER BY ALL"""


def every_interface(home, league):
    league = copy(league)  # another home may be following it, and counts its own rounds
    league.rewind()
    for group in (updates, reads, python, entries, daemon):
        yield from group(home, league)


def new_round(home, league):
    league.next_round()
    return command(home, "update", league.slug)


def report_on_new_round(home, league):
    new_round(home, league)
    return command(home, "report", league.slug)


def updates(home, league):
    yield from repeated("`update`, one new round", new_round, home, league)
    yield from repeated("`update`, nothing new", command, home, "update", league.slug)
    yield from repeated("`report`, after a new round", report_on_new_round, home, league)


def teams_of(home, league):
    return list(History(home.path).table(league.slug).team)


def reads(home, league):
    slug, (host, visitor, *_) = league.slug, teams_of(home, league)
    for arguments in (
        ["--help"],
        ["leagues"],
        ["table", slug],
        ["forecast", slug],
        ["sql", "FROM latest_odds"],
        ["status"],
        ["entries"],
        ["match", slug, host, visitor],
        ["table", slug, "--as-of", DAY],
        ["forecast", slug, "--assume", f"{host} 2-1 {visitor}"],
    ):
        label = " ".join([arguments[0], *(word for word in arguments[1:] if word[0] == "-")])
        yield from repeated(f"`{label}`", command, home, *arguments)


def python(home, league):
    history, slug, (host, visitor, *_) = History(home.path), league.slug, teams_of(home, league)
    queries = re.findall(r"```sql\n(.*?)```", COOKBOOK.read_text("utf-8"), re.S)
    queries = [text.replace("premier-league", slug).replace("Arsenal", host) for text in queries]
    yield "The slowest documented query", max(typical(in_process, history.sql, q) for q in queries)
    for call, *arguments in (
        (history.table, slug),
        (history.forecast, slug),
        (history.strengths, slug),
        (history.match, slug, host, visitor),
        (history.status,),
    ):
        yield from repeated(f"`History.{call.__name__}`", in_process, call, *arguments)


def entries(home, league):
    slug, teams, history = league.slug, teams_of(home, league), History(home.path)
    shots, changed, values = (home.path / f"{name}.csv" for name in ("shots", "changed", "values"))
    past = history.sql(RESULTS, slug, season_name(YEAR - 1))
    past.assign(home_shots=9 + past.home_goals, away_shots=8).to_csv(shots, index=False)
    past.assign(home_goals=past.home_goals + 1).to_csv(changed, index=False)
    values.write_text(
        "Team,Value\n" + "".join(f"{team},{900 - 30 * n}\n" for n, team in enumerate(teams))
    )
    first = history.sql(RESULTS, slug, season_name(YEAR)).iloc[0]
    for arguments in (
        ["deduct", slug, teams[0], 2, "--date", DAY],
        ["result", slug, first.home, first.away, "7-7"],
        ["shock", slug, teams[0], "--date", DAY],
        ["squad-values", slug, values],
        ["import", slug, shots],
        ["alias", slug, "The Leaders", teams[0]],
        ["verify", slug],
        ["rebuild", slug],
        ["backup", home.path / "backup"],
        ["export", home.path / "export"],
        ["init", slug],
        ["backtest", slug, "--from", season_name(YEAR - 4)],
    ):
        yield f"`{arguments[0]}`", command(home, *arguments)
    (deduction,) = column(home, "SELECT max(seq) FROM entries WHERE type = 'points_adjusted'")
    yield "`undo`", command(home, "undo", deduction)
    command(home, "import", slug, changed, code=1)  # so many changed results are set aside
    yield "`accept`", command(home, "accept", slug)


def daemon(home, league):
    now = [datetime(YEAR + 1, 6, 1, 6, tzinfo=UTC)]
    service = Service(home, [league.slug], lambda: now[0])

    def poll():
        service.worker.stop()
        league.next_round()
        now[0] += timedelta(hours=6)
        before = column(home, "SELECT count(*) FROM forecasts")
        cost = in_process(service.cycle)
        assert column(home, "SELECT count(*) FROM forecasts") > before
        return cost

    service.cycle()
    yield from repeated("The daemon's tick, with nothing due", in_process, service.cycle)
    yield from repeated("The daemon's cycle: a new worker and a new round", poll, runs=2)
    service.worker.stop()


def whole_home(home):
    for name in ("update", "report", "verify", "rebuild"):
        yield f"`{name}`", command(home, name)


def analyses(home, league):
    """The commands that take a while, with a cold compilation cache and then a warm one."""
    slug, last = league.slug, season_name(YEAR - 1)
    for label, arguments in {
        "demo": [],
        "tune": [slug, "--dry-run"],
        "audit": [slug],
        "study models": [slug, "--season", last],
        "study home-advantage": [slug, "--break", f"{YEAR - 3}-06-01"],
        "study features": [slug, "--test-season", last],
    }.items():
        cache = {"JAX_COMPILATION_CACHE_DIR": str(home.path / f"cache of {label}")}
        yield f"`{label}`", *(command(home, *label.split(), *arguments, **cache) for _ in range(2))
