"""Commands that bring results in."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from updater.cli.options import HomeOption, LeagueArgument, LeaguesArgument
from updater.cli.work import conclude, working
from updater.errors import UsageError
from updater.home import Home

commands = typer.Typer()


@commands.command()
def update(
    leagues: LeaguesArgument = None,
    reread: Annotated[
        bool, typer.Option("--reread", help="Read past seasons again now, not once a month.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Fetch, update, simulate and publish, once."""
    from updater.actions.update import update

    with working(home) as job:
        outcomes = update(job, leagues or (), reread=reread)
    conclude(outcomes)


@commands.command()
def run(leagues: LeaguesArgument = None, home: HomeOption = None) -> None:
    """Keep updating, and write a report each night."""
    from updater.service.daemon import run

    run(Home.find(home), leagues or ())


@commands.command("import")
def import_(
    league: LeagueArgument,
    files: Annotated[
        list[Path], typer.Argument(help="A provider's files, or your own CSV, TSV or xlsx.")
    ],
    season: Annotated[str | None, typer.Option(help="For files that do not say.")] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None,
        typer.Option(help="How to read 01/02/2025, if no other date in the file settles it."),
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Of the files' times, such as UTC. Default: the league's.")
    ] = None,
    division: Annotated[
        str | None, typer.Option(help="Which competition to read, if a file holds several.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """The same as update, from files, with no network."""
    from updater.actions.files import import_files
    from updater.league.definition import known_timezone, start_year
    from updater.sources.source import Hints

    try:
        hints = Hints(
            start_year(season) if season else None,
            dates,
            timezone and known_timezone(timezone),
            division,
        )
    except ValueError as error:
        raise UsageError(str(error)) from None
    with working(home) as job:
        outcome = import_files(job, league, files, hints)
    conclude([outcome])


@commands.command()
def rebuild(leagues: LeaguesArgument = None, home: HomeOption = None) -> None:
    """Derive tables and strengths again from the log. Stored forecasts stay as they are."""
    from updater.actions.rebuild import rebuild

    with working(home) as job:
        outcomes = rebuild(job, leagues or ())
    conclude(outcomes)
