"""Writes the reference pages from the code. Run `python -m docs.generate` after changing either."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import typer

from storage import schema
from storage.tables import select
from updater.cli import app

NOTICE = "<!-- Written by `python -m docs.generate`. -->"


def commands_page() -> str:
    lines = [
        NOTICE,
        "# Commands\n",
        "Every command takes `--home`. Data goes to standard output; progress and logs go to standard",
        "error. Exit codes are 0 for success, 1 for a failure and 2 for a wrong call. With",
        "`--format json`, rows are an array of objects named as in the [views](views.md). In CSV, text",
        "that a spreadsheet would run as a formula gets an apostrophe in front.",
    ]
    for name, command in _leaves("seasoncast", typer.main.get_command(app)):
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        usage = " ".join([name, *map(_argument, arguments)])
        lines += [f"\n## {name.removeprefix('seasoncast ')}\n", f"`{usage}`\n", command.help]
        rows = [_parameter(p) for p in command.params if p.name != "home" or name.endswith("demo")]
        lines += ["\n| | |\n|---|---|", *rows] if rows else []
    return "\n".join(lines) + "\n"


def _leaves(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    for child, inner in getattr(command, "commands", {}).items():
        yield from _leaves(f"{name} {child}", inner)
    if not hasattr(command, "commands"):
        yield name, command


def _argument(parameter: Any) -> str:
    name = (parameter.metavar or parameter.name).strip("[].").upper() + "..." * (
        parameter.nargs < 0
    )
    return name if parameter.required else f"[{name}]"


def _parameter(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"| `{_argument(parameter)}` | {parameter.help or ''} |"
    choices = ", ".join(f"`{word}`" for word in getattr(parameter.type, "choices", ()))
    default = parameter.default and not parameter.is_flag and f"Default: `{parameter.default}`."
    notes = (
        parameter.help,
        choices and f"One of {choices}.",
        default,
        parameter.required and "Required.",
    )
    return f"| `{parameter.opts[0]}` | {' '.join(filter(None, notes))} |"


def views_page() -> str:
    lines = [NOTICE, "# Views\n", "[SQL](sql.md) shows how to query them."]
    with duckdb.connect() as db:
        schema.migrate(db)
        public = (
            "FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal ORDER BY view_name"
        )
        for view in select(db, public):
            lines += [
                f"\n## {view['view_name']}\n",
                view["comment"],
                "\n| Column | Type | |\n|---|---|---|",
            ]
            columns = "FROM duckdb_columns() WHERE schema_name = 'main' AND table_name = ? ORDER BY column_index"
            lines += [
                f"| `{row['column_name']}` | {row['data_type'].replace(' WITH TIME ZONE', 'TZ')} | {row['comment']} |"
                for row in select(db, columns, view["view_name"])
            ]
    return "\n".join(lines) + "\n"


PAGES = {"commands.md": commands_page, "views.md": views_page}

if __name__ == "__main__":
    for page, make in PAGES.items():
        Path(__file__).with_name(page).write_text(make(), "utf-8")
