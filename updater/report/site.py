"""Writes the report's folders: `latest`, and a dated copy that is never written again.

Each is built under a dotted name and then renamed, so it appears whole or not at all.
"""

import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from storage.errors import StorageError
from storage.files import replacing
from storage.reader import reading
from storage.tables import Connection, Row, select
from updater.home import Home
from updater.report import pages
from updater.report.facts import Facts, gather
from updater.report.figures import figure_files
from updater.simulation.outlook import Outlook

DATED = "[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"
LIBRARY, BUNDLE = "vega.js", "window.vegaEmbed = vegaEmbed;"
# A dated report loads the one shared copy, which is larger than everything else in it.
LIBRARY_LOADER = """\
const library = document.createElement("script");
library.src = new URL("../assets/{}", document.currentScript.src);
document.head.append(library);
"""


class Edition(NamedTuple):
    day: date
    dated: bool  # whether it may be that day's report in the archive
    now: datetime
    problems: Mapping[str, Sequence[str]]  # by league
    untouched: Collection[str]  # leagues whose pages stay as they are
    keep: int  # dated reports; zero for all
    outlook_behind: Callable[[Connection, Row], Outlook]  # a stored forecast's inputs


class Written(NamedTuple):
    path: Path
    failures: list[str]


def reported_leagues(home: Home) -> set[str]:
    return {card.parent.name for card in home.reports.glob(f"latest/*/{pages.CARD}")}


def write_report(home: Home, edition: Edition) -> Written:
    home.reports.mkdir(parents=True, exist_ok=True)
    latest, dated = home.reports / "latest", home.reports / edition.day.isoformat()
    with FileLock(home.private / "report.lock"):
        draft, library = _cleared(home.reports / ".draft"), shared_library(home)
        failures = _build(home, draft, latest, edition)
        if edition.dated and not edition.untouched and not dated.exists():
            archive = _cleared(home.reports / ".archive")
            shutil.copytree(draft, archive)
            (archive / LIBRARY).write_text(LIBRARY_LOADER.format(library.name))
            archive.rename(dated)
        shutil.copyfile(library, draft / LIBRARY)
        replaced = _cleared(home.reports / ".replaced")
        if latest.exists():
            latest.rename(replaced)
        draft.rename(latest)
        _cleared(replaced)
        _list_archive(home, edition)
    return Written(latest / "index.html", failures)


def _build(home: Home, folder: Path, last: Path, edition: Edition) -> list[str]:
    folder.mkdir()
    cards, failures = [], []
    with reading(home.history) as db:
        query = "FROM leagues SEMI JOIN stored.newest_forecasts USING (league)"
        slugs = [row["league"] for row in select(db, f"{query} ORDER BY country, name")]
    for slug in slugs:
        try:
            _write_league(home, slug, edition, folder / slug, last / slug)
            cards.append((folder / slug / pages.CARD).read_text("utf-8"))
        except (OSError, StorageError):
            raise
        except Exception as error:  # one league's fault must not cost the others their report
            failures.append(f"{slug} was left out of the report: {error!r}")
            _cleared(folder / slug)
    for name, text in pages.site_files(cards, edition.day):
        (folder / name).write_text(text, "utf-8")
    return failures


def _write_league(home: Home, slug: str, edition: Edition, folder: Path, last: Path) -> None:
    if slug in edition.untouched:
        shutil.copytree(last, folder)
        return
    with reading(home.history) as db:  # afresh, so that DuckDB lets go of what it has read
        (forecast,) = select(db, "FROM stored.newest_forecasts WHERE league = ?", slug)
        facts = gather(db, forecast, edition.day, edition.now)
        _write_figures(db, facts, edition, folder, last)
    for name, text in pages.league_files(facts, edition.day, edition.problems.get(slug, ())):
        (folder / name).write_text(text, "utf-8")


def _write_figures(
    db: Connection, facts: Facts, edition: Edition, folder: Path, last: Path
) -> None:
    """Drawing is the slow part, and on most nights nothing has changed."""
    stamp = f"{version('seasoncast')} {facts.forecast['created_at']} {facts.league['event_seq']}"
    folder.mkdir()
    if (last / ".figures").exists() and (last / ".figures").read_text() == stamp:
        for path in (last / "data.js", *last.glob("*.png")):
            shutil.copy(path, folder)
    else:
        for name, content in figure_files(db, facts, edition.outlook_behind(db, facts.forecast)):
            (folder / name).write_bytes(content)
    (folder / ".figures").write_text(stamp)


def shared_library(home: Home) -> Path:
    path = home.reports / "assets" / f"vega-{version('vl-convert-python')}.js"
    if not path.exists():
        import vl_convert

        with replacing(path) as draft:
            draft.write_text(vl_convert.javascript_bundle(BUNDLE), "utf-8")
    return path


def _list_archive(home: Home, edition: Edition) -> None:
    """Retention counts reports and not days, so a clock that jumps ahead deletes only one."""
    names = (path.name for path in home.reports.glob(DATED))
    dates = sorted(names, reverse=True)
    expired = [name for name in dates[edition.keep or len(dates) :] if name != str(edition.day)]
    for name in expired:
        _cleared((home.reports / name).rename(_cleared(home.reports / ".replaced")))
    with replacing(home.reports / "index.html") as draft:
        kept = [date.fromisoformat(name) for name in dates if name not in expired]
        draft.write_text(pages.archive_page(kept), "utf-8")


def _cleared(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder
