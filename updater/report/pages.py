"""The text files of a report: pages, Markdown for a newsletter, JSON and CSV."""

import io
import json
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from storage.tables import Row
from updater.report import sentences, text
from updater.report.facts import Facts
from updater.report.figures import race_zones
from updater.report.formats import json_value, write_csv

PAGES = {
    "index.html": "Forecast",
    "teams.html": "Teams",
    "match.html": "Any match",
    "model.html": "The model",
}
CARD = ".card"  # a league's part of the front page, kept so that it need not be read again


@cache
def templates(*, markdown: bool = False) -> Environment:
    """Everything that a template prints is escaped for its format."""
    environment = Environment(
        loader=PackageLoader("updater.report"),
        autoescape=not markdown,
        finalize=text.markdown if markdown else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (
        text.percent,
        text.swing,
        text.heading,
        text.long_date,
        text.short_date,
        text.figure,
        text.signed,
    )
    environment.filters |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {
        "sentences": sentences,
        "release": version("seasoncast"),
        "pages": PAGES,
    }
    return environment


def league_files(facts: Facts, day: date, problems: Sequence[str]) -> Iterator[tuple[str, str]]:
    context = facts._asdict() | {
        "facts": facts,
        "day": day,
        "problems": problems,
        "races": race_zones(facts),
    }
    for page in PAGES:
        yield page, templates().get_template(f"league/{page}").render(context, page=page)
    yield CARD, templates().get_template("league/card.html").render(context)
    yield "report.md", templates(markdown=True).get_template("league/report.md").render(context)
    tables = {
        "odds": [_flat(team) for team in facts.teams],
        "zones": [_flat(zone) for team in facts.teams for zone in team["zones"].values()],
        "matches": facts.fixtures,
    }
    unlabelled = {
        name: [{key: row[key] for key in row if key not in facts.forecast} for row in rows]
        for name, rows in tables.items()
    }
    about = {"forecast": facts.forecast, "problems": problems, "credits": facts.league["credits"]}
    yield (
        "report.json",
        json.dumps(json_value(about | unlabelled), ensure_ascii=False, separators=(",", ":")),
    )
    for name, rows in tables.items():
        with io.StringIO() as file:
            write_csv(file, list(rows[0]) if rows else [], (list(row.values()) for row in rows))
            yield f"{name}.csv", file.getvalue()


def _flat(row: Row) -> Row:
    """As its view gives it."""
    added = ("zones", "positions", "strength", "night", "last_round")
    return {name: value for name, value in row.items() if name not in added}


def site_files(cards: Sequence[str], day: date) -> Iterator[tuple[str, str]]:
    yield "index.html", templates().get_template("index.html").render(cards=cards, day=day)
    for name in ("report.css", "report.js"):
        yield name, static(name)


def archive_page(dates: Sequence[date]) -> str:
    return templates().get_template("archive.html").render(dates=dates)


def static(name: str) -> str:
    return files("updater.report").joinpath("static", name).read_text("utf-8")
