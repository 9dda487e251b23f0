-- A league's match forecasts in tenths, against how often they came true.
SELECT if(backfilled, 'Backfilled', 'Published') AS kind,
    avg(chance) AS forecast, avg(happened::INTEGER) AS observed, count(*) AS count
FROM (
    SELECT backfilled, unnest([p_home, p_draw, p_away]) AS chance,
        unnest([outcome = 'home', outcome = 'draw', outcome = 'away']) AS happened
    FROM stored.scored_forecasts WHERE league = ? AND is_last
)
GROUP BY backfilled, floor(10 * chance) HAVING count(*) >= 5 ORDER BY backfilled, forecast
