"""Commands for looking after a home."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from updater.cli.options import FormatOption, HomeOption, LeaguesArgument
from updater.cli.output import paragraph, say, show
from updater.cli.reading import history
from updater.cli.work import working
from updater.errors import SeasoncastError
from updater.home import Home, system_clock

commands = typer.Typer()


@commands.command()
def status(format: FormatOption = "table", home: HomeOption = None) -> None:
    """Show each league's progress, and anything that needs you."""
    from updater.queries.status import status
    from updater.service.presence import daemon_faults

    for fault in daemon_faults(Home.find(home)):
        say(f"The daemon has a problem:\n{paragraph(fault, indent=2)}\n")
    with history(home) as db:
        rows = status(db, Home.find(home), system_clock())
    readable = [
        {
            "League": row["league"],
            "Season": row["season"],
            "Status": row["status"],
            "Played": f"{row['played']}/{row['matches']}" if row["season"] else "",
            "Last result": row["last_result"],
            "Checked, UTC": f"{row['checked_at']:%d %b %H:%M}" if row["checked_at"] else "never",
        }
        for row in rows
    ]
    show(rows, format, readable)
    for row in rows if format == "table" else ():
        for kind in ("problem", "question"):
            for text in row[f"{kind}s"]:
                print(f"\n{row['league']}, {kind}:\n{paragraph(text, indent=2)}")


@commands.command()
def verify(leagues: LeaguesArgument = None, home: HomeOption = None) -> None:
    """Replay the log, compare it with the history, and reproduce the newest forecast."""
    from updater.actions.verify import verify

    with working(home) as job:
        faults = verify(job, leagues or ())
    if faults:
        raise SeasoncastError("\n".join(["The history does not match its log.", *faults]))
    print("The history matches its log.")


@commands.command()
def backup(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")], home: HomeOption = None
) -> None:
    """Copy the history and the settings. Safe while the daemon runs; the copy is itself a home."""
    from updater.actions.copies import backup

    with working(home) as job:
        backup(job, folder)
    print(folder)


@commands.command()
def export(
    folder: Annotated[Path, typer.Argument(help="Where to write a file for each view.")],
    views: Annotated[
        list[str] | None, typer.Option("--view", help="Only this view. Repeatable.")
    ] = None,
    format: Annotated[
        Literal["parquet", "csv"], typer.Option(help="The files' format.")
    ] = "parquet",
    home: HomeOption = None,
) -> None:
    """Write the views as Parquet or CSV files."""
    from updater.queries.export import export

    for path in export(Home.find(home), folder, views or (), format):
        print(path)
