-- A league's match forecasts scored, published and backfilled apart.
SELECT backfilled, count(*) AS matches, avg(rps) AS rps, avg(hit::INTEGER) AS hits,
    count(market_rps) AS priced, avg(market_rps) AS market_rps,
    avg(rps) FILTER (market_rps IS NOT NULL) AS priced_rps
FROM stored.scored_forecasts WHERE league = ? AND is_last GROUP BY backfilled ORDER BY backfilled
