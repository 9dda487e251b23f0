"""Each part of a forecast as a person reads it: rows within 80 columns, and a note beneath."""

from collections.abc import Callable
from typing import Any

from updater.cli.layouts import Rows, short
from updater.report.text import heading, is_goal, percent, signed, swing, table_zones, whole_percent

Parts = dict[str, Rows]
Layout = tuple[Rows, str]
MOST_ZONES = 4
NOTABLE = 0.005


def title(name: str, about: dict[str, Any]) -> str:
    stage = f"round {about['round']}" if about["round"] else "before the first round"
    kind = "not stored" if about["forecast"] is None else "backfilled" * about["backfilled"]
    lines = [
        f"{name} {about['season']}, {stage}, as of {about['as_of']}",
        f"{about['simulations']:,} simulated seasons{kind and f' ({kind})'}",
    ]
    return "\n".join(
        lines + [f"Assuming {assumption}" for assumption in about.get("assumptions", ())]
    )


def _odds(rows: Rows, parts: Parts) -> Layout:
    every = list(dict.fromkeys(row["zone"] for row in parts["zones"]))
    names = table_zones(every)
    minor = [name for name in every if name not in names]
    if len(names) > MOST_ZONES:
        minor, names = minor + names[MOST_ZONES - 1 : -1], [*names[: MOST_ZONES - 1], names[-1]]
    chance = {
        (r["team"], r["zone"]): percent(r["probability"], r["certain"]) for r in parts["zones"]
    }
    table = [
        {
            "Team": short(row["team"], 24 if len(names) < MOST_ZONES else 19),
            **({"P": row["played"]} if len(names) < MOST_ZONES else {}),
            "Pts": row["points"],
            "Exp": f"{row['expected_points']:.1f}",
            "90%": f"{row['points_p05']}–{row['points_p95']}",
            **{short(heading(name), 10): chance[row["team"], name] for name in names},
        }
        for row in rows
    ]
    error = max((row["error"] for row in parts["zones"]), default=0)
    note = f"Exp and 90% are final points. Monte Carlo error is at most ±{error:.2%}."
    return table, note + (f" `--show zones` adds {', '.join(minor)}." if minor else "")


def _zones(rows: Rows, parts: Parts) -> Layout:
    table = [
        {
            "Zone": row["zone"],
            "Team": short(row["team"]),
            "Chance": percent(row["probability"], row["certain"]),
            "±": f"{100 * row['error']:.2f}",
        }
        for zone in dict.fromkeys(row["zone"] for row in rows)
        for row in sorted(rows, key=lambda row: -row["probability"])
        if row["zone"] == zone and row["probability"]
    ]
    return table, "± is the Monte Carlo error. Teams that never finished in a zone are left out."


def _positions(rows: Rows, parts: Parts) -> Layout:
    by_team: dict[str, dict[str, str]] = {row["team"]: {} for row in parts["odds"]}
    for row in rows:
        by_team[row["team"]][str(row["position"])] = whole_percent(
            row["probability"], row["certain"]
        )
    width = max(7, 79 - 3 * len(by_team))
    table = [{"Team": short(team, width), **cells} for team, cells in by_team.items() if cells]
    return table, "Per cent. A dot is under 0.5, a blank is impossible, and ** is certain."


def _points(rows: Rows, parts: Parts) -> Layout:
    def in_doubt(row: dict[str, Any]) -> bool:
        return any(NOTABLE < row[name] < 1 - NOTABLE for name in ("p_title", "p_survival"))

    table = [
        {
            **(
                {"Team": short(row["team"]), "Chance": percent(row["probability"])}
                if "team" in row
                else {}
            ),
            "Final points": row["final_points"],
            "Title": percent(row["p_title"]),
            "Survival": percent(row["p_survival"]),
        }
        for row in rows
        if (
            row["probability"] >= 0.001 if "team" in row else in_doubt(row) and row["seasons"] >= 30
        )
    ]
    note = "Title and Survival are the chances for a team that finishes on those points."
    return table, note if table else "No points total leaves the title or survival in doubt."


def _matches(rows: Rows, parts: Parts) -> Layout:
    table = [
        {
            "Date": row["day"],
            "Host": short(row["home"], 21),
            "Visitor": short(row["away"], 21),
            **{side.title(): percent(row[f"p_{side}"]) for side in ("home", "draw", "away")},
        }
        for row in rows
    ]
    return table, ""


def _importance(rows: Rows, parts: Parts) -> Layout:
    table = [
        {
            "Team": short(row["team"], 18),
            "Match": short(
                f"v {row['away']}" if row["team"] == row["home"] else f"at {row['home']}", 20
            ),
            "Zone": short(heading(row["zone"]), 10),
            **{
                f"If {result}": ""
                if row[f"p_if_{result}"] is None
                else percent(row[f"p_if_{result}"])
                for result in ("win", "draw", "loss")
            },
        }
        for row in rows
        if (row["importance"] or 0) >= 0.01 and is_goal(row["zone"])
    ]
    return table, "Matches of the next two rounds that swing a chance by a point or more."


def _schedule(rows: Rows, parts: Parts) -> Layout:
    table = [
        {
            "Team": short(row["team"]),
            "Played": row["played"],
            "Difficulty": signed(row["difficulty"]),
        }
        for row in rows
        if row["difficulty"] is not None
    ]
    return table, "Points per match that the fixtures left would cost a typical team of the league."


def _why(rows: Rows, parts: Parts) -> Layout:
    if not rows:
        return (
            [],
            "Nothing to compare with: there is no earlier round, or a club was renamed since.",
        )
    certain = {(row["team"], row["zone"]): row["certain"] for row in parts["zones"]}
    names = {
        "Change": "change",
        "Own": "own_results",
        "Others": "other_results",
        "Rating": "strengths",
        "Rest": "rest",
    }
    table = [
        {
            "Team": short(row["team"], 20),
            "Zone": short(heading(row["zone"]), 10),
            "Now": percent(row["p_after"], certain[row["team"], row["zone"]]),
            **{label: swing(row[name]) for label, name in names.items()},
        }
        for row in rows
        if is_goal(row["zone"]) and any(abs(row[name]) >= NOTABLE for name in names.values())
    ]
    note = (
        "Percentage points since the round before: from own results, others' results, "
        "revised strengths and the rest."
    )
    return table, note if table else "Nothing moved by half a point since the round before."


LAYOUTS: dict[str, Callable[[Rows, Parts], Layout]] = {
    "odds": _odds,
    "zones": _zones,
    "positions": _positions,
    "points": _points,
    "team-points": _points,
    "matches": _matches,
    "importance": _importance,
    "schedule": _schedule,
    "why": _why,
}
