"""Vega-Lite specifications. Pages draw them in the browser, and image files are made of them.

Names reach a chart only as data, never inside an expression, so they stay text.
"""

import io
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

Spec = dict[str, Any]
Rows = Sequence[dict[str, Any]]

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and dark alike.
PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c8c8c"]
DASHES = [[1, 0], [1, 0], [7, 3], [2, 2], [7, 3], [2, 2], [1, 0]]
PERCENT = {"format": ".0%", "tickCount": 5}
TIME = {
    "type": "temporal",
    "scale": {"type": "utc"},
    "axis": {"grid": False, "tickCount": 6, "labelOverlap": True},
}


def field(name: str, title: str | None = None, kind: str = "quantitative", **options: Any) -> Spec:
    return {"field": name, "title": title, "type": kind} | options


def series(name: str = "team", domain: Sequence[str] | None = None, symbol: str = "stroke") -> Spec:
    """Colour and dash together, so that colour is never the only cue."""
    legend = {"symbolType": symbol, "symbolOpacity": 1} if symbol else {}
    order = {"domain": list(domain)} if domain else {}
    return {
        "color": field(
            name, kind="nominal", scale={"range": PALETTE} | order, sort=None, legend=legend
        ),
        "strokeDash": field(name, kind="nominal", scale={"range": DASHES} | order, sort=None),
    }


def chart(rows: Rows | None, mark: Spec | None = None, *, height: int = 260, **rest: Any) -> Spec:
    """With no rows, the page supplies them, for whichever teams the reader picks."""
    return (
        {"data": {"values": list(rows or [])}, "height": height}
        | ({"mark": mark} if mark else {})
        | rest
    )


def race(rows: Rows, teams: Sequence[str]) -> Spec:
    lone = len({row["as_of"] for row in rows}) < 3
    lines = {
        "mark": {"type": "line", "strokeWidth": 2.5, "point": True if lone else "transparent"},
        "encoding": {
            "x": field("as_of") | TIME,
            "y": field("probability", axis=PERCENT, scale={"domain": [0, 1]}),
            **series(domain=teams),
            "tooltip": [
                field("team", "Team", "nominal"),
                field("round", "Round"),
                field("probability", "Chance", format=".1%"),
            ],
        },
    }
    backfill = {
        "data": {"values": _backfilled_stretches(rows)},
        "mark": {"type": "rect", "color": "#8c8c8c", "opacity": 0.1},
        "encoding": {"x": field("from") | TIME, "x2": {"field": "to"}},
    }
    return chart(rows, layer=[backfill, lines])


def _backfilled_stretches(rows: Rows) -> Rows:
    """Each runs from a backfilled forecast to the next one that was published."""
    backfilled = {row["as_of"]: row["backfilled"] for row in rows}
    stretches, days = [], sorted(backfilled)
    for shaded, spans in groupby(pairwise(days), key=lambda span: backfilled[span[0]]):
        edges = [day for span in spans for day in span]
        stretches += [{"from": edges[0], "to": edges[-1]}] * shaded
    return stretches


def position_matrix(rows: Rows, teams: Sequence[str]) -> Spec:
    cell = {
        "x": field("position", kind="ordinal", axis={"orient": "top", "labelAngle": 0}),
        "y": field("team", kind="nominal", sort=list(teams)),
    }
    return chart(rows, height=22 * len(teams), encoding=cell, layer=_heat_layers(0.6))


def scorelines() -> Spec:
    cell = {
        "x": field("away", "Visitor's goals", "ordinal", axis={"orient": "top", "labelAngle": 0}),
        "y": field("home", "Host's goals", "ordinal"),
    }
    return chart(None, height=300, encoding=cell, layer=_heat_layers(0.18))


def _heat_layers(darkest: float) -> list[Spec]:
    scale = {"domain": [0, darkest], "range": [0, 1], "clamp": True}
    ink = {"condition": {"test": f"datum.probability > {0.7 * darkest}", "value": "white"}}
    return [
        {
            "mark": {"type": "rect", "color": PALETTE[0]},
            "encoding": {"opacity": field("probability", scale=scale, legend=None)},
        },
        {
            "mark": {"type": "text", "fontSize": 11},
            "encoding": {"text": field("label", kind="nominal"), "color": ink},
        },
    ]


def band(rows: Rows | None, *, by_team: bool = True, **axis: Any) -> Spec:
    """A line through time in its 90% interval. Each season is its own stretch."""
    colour = series() if by_team else {"color": {"value": PALETTE[0]}}
    months = {"axis": {"grid": False, "tickCount": 5, "format": "%b %Y", "labelOverlap": True}}
    shared = {"x": field("as_of") | TIME | months, "detail": field("season", kind="nominal")}
    y: Spec = {"scale": {"zero": False}, "axis": {"tickCount": 5} | axis}
    area = {"y": field("low", **y), "y2": {"field": "high"}, "color": colour["color"]}
    return chart(
        rows,
        encoding=shared,
        layer=[
            {"mark": {"type": "area", "opacity": 0.14}, "encoding": area},
            {
                "mark": {"type": "line", "strokeWidth": 2},
                "encoding": {"y": field("mean", **y)} | colour,
            },
        ],
    )


def attack_against_defence() -> Spec:
    place = {
        "x": field("attack", "Attack: scores more →", axis={"tickCount": 6}, scale={"padding": 30}),
        "y": field(
            "defence", "Defence: concedes less →", axis={"tickCount": 6}, scale={"padding": 20}
        ),
        "tooltip": [
            field("team", "Team", "nominal"),
            field("attack", "Attack"),
            field("defence", "Defence"),
        ],
    }
    picked = [{"filter": "datum.picked"}]
    label = {"type": "text", "dy": -13, "fontSize": 12, "limit": 130}
    return chart(
        None,
        height=300,
        encoding=place,
        layer=[
            {"mark": {"type": "circle", "size": 60, "color": "#8c8c8c", "opacity": 0.5}},
            {
                "transform": picked,
                "mark": {"type": "circle", "size": 130, "opacity": 1},
                "encoding": {"color": series()["color"] | {"legend": None}},
            },
            {
                "transform": picked,
                "mark": label,
                "encoding": {"text": field("team", kind="nominal")},
            },
        ],
    )


def curves(x_title: str, y: Spec, **mark: Any) -> Spec:
    """One curve for each team that is picked."""
    x = field(
        "x",
        x_title,
        scale={"zero": False},
        axis={"grid": False, "tickMinStep": 0.5, "tickCount": 8},
    )
    return chart(
        None,
        {"type": "line", "strokeWidth": 2.5} | mark,
        height=300,
        encoding={"x": x, "y": y} | series(),
    )


def calibration(rows: Rows) -> Spec:
    unit: Spec = {"axis": PERCENT, "scale": {"domain": [0, 1]}}
    place = {
        "x": field("forecast", "We said", **unit),
        "y": field("observed", "It happened", **unit),
    }
    diagonal = {
        "data": {"values": [{"forecast": end, "observed": end} for end in (0, 1)]},
        "mark": {"type": "line", "color": "#8c8c8c", "strokeDash": [4, 4], "strokeWidth": 1},
    }
    dots = {
        "color": series("kind", symbol="")["color"],
        "shape": field("kind", kind="nominal", sort=None),
        "size": field("count", scale={"range": [30, 320]}, legend=None),
        "tooltip": [
            field("count", "Forecasts"),
            field("forecast", "We said", format=".0%"),
            field("observed", "It happened", format=".0%"),
        ],
    }
    return chart(
        rows,
        height=300,
        encoding=place,
        layer=[diagonal, {"mark": {"type": "point", "filled": True}, "encoding": dots}],
    )


def theme(ink: str = "#1c2127", faint: str = "#5c6570", line: str = "#e2e5e9") -> Spec:
    text = {"labelColor": faint, "titleColor": faint, "labelFontSize": 12, "titleFontSize": 12}
    return {
        "font": "Liberation Sans, Helvetica, Arial, sans-serif",
        "view": {"stroke": None},
        "text": {"color": ink},
        "title": {
            "anchor": "start",
            "color": ink,
            "fontSize": 16,
            "subtitleColor": faint,
            "offset": 12,
        },
        "axis": text
        | {
            "gridColor": line,
            "domain": False,
            "ticks": False,
            "labelPadding": 6,
            "titleFontWeight": "normal",
        },
        "legend": text
        | {
            "labelColor": ink,
            "orient": "bottom",
            "symbolStrokeWidth": 3,
            "symbolSize": 300,
            "columns": 3,
            "labelLimit": 170,
        },
    }


def png(spec: Spec, title: str, subtitle: Sequence[str]) -> bytes:
    import vl_convert
    from PIL import Image

    framed = spec | {
        "width": 640,
        "padding": 20,
        "title": {"text": title, "subtitle": subtitle},
        "config": theme(),
    }
    drawn = vl_convert.vegalite_to_png(framed, scale=1.5, allowed_base_urls=[])
    with io.BytesIO() as small:  # a palette makes it a sixth of the size
        image = Image.open(io.BytesIO(drawn)).convert("RGB")
        image.quantize(128, Image.Quantize.MEDIANCUT).save(small, "png")
        return small.getvalue()


def svg(spec: Spec) -> str:
    import vl_convert

    framed = spec | {"width": 380, "padding": 10, "config": theme()}
    return vl_convert.vegalite_to_svg(framed, allowed_base_urls=[])
