"""python -m benchmarks.speed DATA YARDSTICK FOLDER [core] [alone] [crowd] [analyses] [scaling]

The fifty-league home is kept in FOLDER between runs, since it takes minutes to build.
"""

import logging
import os
import shutil
import sys
from pathlib import Path

import structlog

from benchmarks.speed import core, homes, interfaces, scaling
from benchmarks.speed.timing import command, in_turns
from benchmarks.tables import table
from tests.support.feed import Feed, loopback_settings
from updater.home import Home

PARTS = ("core", "alone", "crowd", "analyses", "scaling")


def first_load(league, home):
    homes.follow(home, league)
    league.rewind()
    return command(home, "update", league.slug, JAX_COMPILATION_CACHE_DIR=str(home.path / "cold"))


def main(feed, data, yardstick, folder, parts):
    scratch, crowd = folder / "scratch", Home(folder / "crowd")
    shutil.rmtree(scratch, ignore_errors=True)
    usual, large = homes.real(feed, data, "premier-league"), homes.invented(feed, "large", 24, 20)
    served = homes.fifty_leagues(crowd, feed, data, usual, large) if "crowd" in parts else []
    if "core" in parts:
        core.simulator(yardstick)
        core.one_round(data, Home(scratch))
    columns, first_loads = {}, []
    for league in (usual, large):
        if "alone" in parts:
            home = Home(scratch / league.slug)
            first_loads.append([league.slug, first_load(league, home)])
            columns[league.slug] = interfaces.every_interface(home, league)
        if "crowd" in parts:
            home = Home(shutil.copytree(crowd.path, scratch / f"crowd-{league.slug}"))
            columns[f"{league.slug}, among fifty"] = interfaces.every_interface(home, league)
    if first_loads:
        table("First load", ["", "Cold cache"], first_loads)
    if columns:
        table("Every interface", ["", *columns], in_turns(columns.values()))
    if "crowd" in parts:
        home = Home(shutil.copytree(crowd.path, scratch / "all"))
        for league in served:
            league.rewind()
            league.next_round()
        size = f"{home.history.stat().st_size / 1e6:.0f} MB"
        table(
            "All fifty leagues at once, after a new round", ["", size], interfaces.whole_home(home)
        )
    if "analyses" in parts:
        home = Home(scratch / "analyses")
        usual.rewind()
        command(home, "update", usual.slug)
        table("Analyses", ["", "Cold", "Warm"], interfaces.analyses(home, usual))
    if "scaling" in parts:
        scaling.main(feed, scratch)


if __name__ == "__main__":
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    with Feed() as server:
        os.environ.update(loopback_settings(server))
        main(
            server,
            Path(sys.argv[1]),
            sys.argv[2],
            Path(sys.argv[3]).absolute(),
            sys.argv[4:] or PARTS,
        )
