-- One zone's odds through a league's season, up to forecast $4: the last forecast of each day.
SELECT as_of, round, backfilled, team, probability FROM zone_odds
WHERE league = $1 AND season = $2 AND zone = $3
    AND (forecast = $4 OR forecast NOT IN (SELECT forecast FROM withdrawn_forecasts))
QUALIFY forecast = max(forecast) OVER (PARTITION BY as_of) ORDER BY as_of, team
