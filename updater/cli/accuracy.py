"""Commands that fit and test the model."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from updater.cli.options import FormatOption, HomeOption, LeagueArgument, LeaguesArgument
from updater.cli.output import say, show
from updater.cli.reading import history
from updater.cli.work import showing_progress, working
from updater.report.formats import write_csv

commands = typer.Typer()
TITLES = {
    "matches": "Match forecasts: ours less theirs, with a 95% paired interval",
    "calibration": "Calibration: every chance that we gave, by size",
    "seasons": "Season forecasts, by the share of matches played (complete seasons only)",
}
SHORT = {"difference": "diff", "relegation_brier": "drop_brier", "points_error": "pts_error"}
DECIMALS = {"from": 1, "to": 1, "said": 3, "happened": 3, "points_error": 2, "cover": 3}


@commands.command()
def tune(
    leagues: LeaguesArgument = None,
    to: Annotated[
        str | None, typer.Option(metavar="SEASON", help="The last season to learn from.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the values.")] = False,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Learn the model's hyperparameters from the leagues' results, and put them in force."""
    with working(home) as job:
        from updater.actions.tune import tune
        from updater.league.definition import start_year

        rows = tune(job, leagues or (), start_year(to) if to else None, apply=not dry_run)
    show(rows, format)
    if not dry_run:
        say(
            "These are now in force, on a new branch of versions. Earlier forecasts are kept.\n"
            "The shipped values come from 13 leagues, and a few seasons rarely beat them. "
            "To go back, `seasoncast undo` the entry that `seasoncast entries` lists."
        )


@commands.command()
def backtest(
    league: LeagueArgument,
    first: Annotated[
        str, typer.Option("--from", metavar="SEASON", help="The first season to forecast.")
    ],
    last: Annotated[
        str | None, typer.Option("--to", metavar="SEASON", help="Default: the newest.")
    ] = None,
    predictions: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Write each match's forecast to this CSV file."),
    ] = None,
    goals_only: Annotated[
        bool, typer.Option("--goals-only", help="Ignore shots, xG and odds.")
    ] = False,
    part: Annotated[
        Literal["matches", "calibration", "seasons"] | None,
        typer.Option("--show", help="Default: all as a table, and matches as CSV or JSON."),
    ] = None,
    simulations: Annotated[
        int, typer.Option(min=1, max=10_000_000, help="For each season forecast.")
    ] = 4096,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Walk forward through the home's results, scoring the forecasts we would have made."""
    parts = [part] if part else list(TITLES) if format == "table" else ["matches"]
    with history(home) as db, showing_progress() as progress:
        from updater.queries.accuracy import backtest

        count = simulations * ("seasons" in parts)
        made = backtest(
            db, league, (first, last), goals_only=goals_only, simulations=count, progress=progress
        )
    for note in made.hindsight:
        say(note)
    if predictions:
        with predictions.open("w", encoding="utf-8", newline="") as file:
            write_csv(
                file, list(made.predictions[0]), ([*row.values()] for row in made.predictions)
            )
    for name in parts:
        rows = getattr(made, name)
        show(
            rows, format, [_readable(row) for row in rows], "\n" * (name != parts[0]) + TITLES[name]
        )


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    return {
        SHORT.get(name, name): f"{value:.{DECIMALS.get(name, 4)}f}"
        if isinstance(value, float)
        else value
        for name, value in row.items()
    }


@commands.command()
def audit(
    league: LeagueArgument,
    draws: Annotated[int, typer.Option(min=100, max=100_000, help="From two chains.")] = 2000,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Refit the current season with NUTS, and measure how far the filter is from it."""
    with history(home) as db, showing_progress() as progress:
        from updater.queries.accuracy import audit

        progress("Waiting for NUTS", 0, 1)
        rows = audit(db, league, draws)
    readable = [
        {
            "Quantity": r["quantity"],
            "In the mean": f"{r['mean_gap']:.4f}",
            "In the spread, relative": f"{r['sd_gap']:.1%}",
        }
        for r in rows
    ]
    title = (
        "{season}: R̂ at most {r_hat:.3f}, at least {effective_samples} effective samples, "
        "{divergences} divergences.\nThe largest gap between the filter and NUTS:"
    )
    show(rows, format, readable, title.format(**rows[0]))
