"""Why a stored forecast differs from the last one of the round before."""

from storage.tables import Connection, Row, select


def _round_before(db: Connection, forecast: Row) -> Row | None:
    rows = select(
        db,
        "FROM stored.standing_forecasts WHERE league = ? AND season = ? AND round < ?"
        " ORDER BY round DESC, as_of DESC, forecast DESC LIMIT 1",
        *(forecast[name] for name in ("league", "season", "round")),
    )
    return rows[0] if rows else None


def worked_out_moves(db: Connection, forecast: Row) -> list[Row]:
    """None are given before the first round, or if clubs have been renamed in between."""
    earlier = _round_before(db, forecast)
    if earlier is None:
        return []
    from updater.simulation.moves import explain
    from updater.steps.forecasts import outlook_behind

    before, after = outlook_behind(db, earlier), outlook_behind(db, forecast)
    if before.season.teams != after.season.teams:
        return []
    query = "FROM stored.forecast_zones WHERE forecast = ?"
    p_before, p_after = (
        {
            (row["team"], row["zone"]): row["probability"]
            for row in select(db, query, made["forecast"])
        }
        for made in (earlier, forecast)
    )
    ids = {"forecast": forecast["forecast"], "since_forecast": earlier["forecast"]}
    return [ids | row for row in explain(before, after, p_before, p_after)]
