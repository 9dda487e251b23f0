"""Commands that read the published history."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from updater.cli import forecast_layouts, layouts
from updater.cli.options import (
    AsOfOption,
    FormatOption,
    HomeOption,
    HostArgument,
    LeagueArgument,
    LeaguesArgument,
    SeasonOption,
    VisitorArgument,
)
from updater.cli.output import paragraph, show, show_columns
from updater.cli.work import showing_progress, working
from updater.errors import SeasoncastError, UsageError
from updater.home import Home
from updater.queries.parts import Part

if TYPE_CHECKING:
    from storage.tables import Connection

commands = typer.Typer()


@contextmanager
def history(home: Path | None) -> Iterator["Connection"]:
    from updater.queries.opening import opening

    with opening(Home.find(home)) as db:
        yield db


@commands.command()
def table(
    league: LeagueArgument,
    season: SeasonOption = None,
    as_of: AsOfOption = None,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Show the standings."""
    from updater.queries.lookup import league_row
    from updater.queries.table import table

    with history(home) as db:
        rows = table(db, league, season, as_of)
        title = f"{league_row(db, league)['name']} {rows[0]['season']}"
    show(rows, format, layouts.standings(rows), f"{title} on {as_of}" if as_of else title)
    if format == "table" and any(row["tie_unresolved"] and row["played"] for row in rows):
        print("\n= level on every tie-breaker that results can settle")


@commands.command()
def forecast(
    league: LeagueArgument,
    as_of: AsOfOption = None,
    simulations: Annotated[
        int | None, typer.Option(help="Give the odds from this many simulated seasons.")
    ] = None,
    assume: Annotated[
        list[str] | None,
        typer.Option(
            help='"HOME 2-1 AWAY", "A beats B", "A draws with B" or "TEAM -6". Repeatable.'
        ),
    ] = None,
    part: Annotated[
        Part,
        typer.Option("--show", help="Which part of the forecast."),
    ] = "odds",
    team: Annotated[str | None, typer.Option(help="Only this team's rows.")] = None,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Show the season's odds: stored ones, or computed and not stored if you ask for others."""
    from updater.queries.forecast import Question, forecast
    from updater.queries.lookup import league_row, team_name

    question, shown = (
        Question(as_of, simulations, assume or ()),
        "team-points" if team and part == "points" else part,
    )
    with history(home) as db, showing_progress() as progress:
        found = league_row(db, league)
        wanted = [shown, "odds", "zones"]
        made = forecast(db, league, question, wanted, lambda *done: progress("Simulating", *done))
        club = team and team_name(db, found, made.about["season"], team)
    rows = [
        row
        for row in made.parts[shown]
        if not club or club in ([row["team"]] if "team" in row else [row["home"], row["away"]])
    ]
    title = forecast_layouts.title(found["name"], made.about)
    readable, note = forecast_layouts.LAYOUTS[shown](rows, made.parts)
    show(rows, format, readable, title)
    if note and format == "table":
        print(f"\n{paragraph(note)}")


@commands.command()
def match(
    league: LeagueArgument,
    host: HostArgument,
    visitor: VisitorArgument,
    scores: Annotated[bool, typer.Option("--scores", help="One row for each scoreline.")] = False,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Show outcome and scoreline odds for any pairing."""
    from updater.queries.match import match

    with history(home) as db:
        made = match(db, league, host, visitor)
    if scores:
        show(made.scorelines, format)
        return
    show([made.summary], format, layouts.outcomes(made), layouts.match_title(made))
    if format == "table":
        show(
            layouts.scoreline_grid(made),
            format,
            title="\nScores, with the host's goals down the side",
        )


@commands.command()
def sql(
    query: Annotated[str, typer.Argument(help="Try: SHOW TABLES")],
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Run read-only SQL on the history."""
    import duckdb

    with history(home) as db:
        try:
            if not db.extract_statements(query):
                raise UsageError("The query is empty. Try: SHOW TABLES")
            names = [name for name, *_ in db.execute(query).description]
            batches = iter(lambda: db.fetchmany(10_000), [])
            show_columns(names, (row for batch in batches for row in batch), format)
        except duckdb.Error as error:
            raise UsageError(str(error)) from None


@commands.command()
def report(leagues: LeaguesArgument = None, home: HomeOption = None) -> None:
    """Write the report now, and print its path."""
    from updater.actions.report import publish_report
    from updater.queries.lookup import league_row

    with history(home) as db:
        slugs = [league_row(db, league)["league"] for league in leagues or ()]
    with working(home) as job:
        path, failures = publish_report(job, slugs)
    print(path)
    if failures:
        raise SeasoncastError("\n".join(failures))
