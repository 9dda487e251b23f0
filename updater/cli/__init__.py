"""The `seasoncast` command. Commands are thin, and import what is heavy only when they run."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from storage.errors import StorageError
from updater.cli import accuracy, entering, following, operating, reading, starting, studying
from updater.cli.options import HOME_HELP
from updater.cli.output import printable
from updater.errors import SeasoncastError, UsageError
from updater.process import set_up_libraries

app = typer.Typer(
    help="Title and relegation odds for football leagues, with every forecast kept.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (starting, following, reading, entering, operating, accuracy, studying):
    app.add_typer(group.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"seasoncast {version('seasoncast')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help=HOME_HELP, file_okay=False)] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    if home:  # `--home` may stand before the command or after it
        given = {"home": home}
        nested = dict.fromkeys(typer.main.get_group(studying.commands).commands, given)
        context.default_map = {str(context.invoked_subcommand): given | nested}


def main() -> None:
    set_up_libraries()
    try:
        app()
    except (SeasoncastError, StorageError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{where}")
