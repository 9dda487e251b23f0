-- Each chance in an older forecast and a newer one.
SELECT team, zone, old.probability AS was, new.probability, new.certain,
    new.certain AND NOT old.certain AS proved
FROM zone_odds AS old JOIN zone_odds AS new USING (season, team, zone)
WHERE old.forecast = ? AND new.forecast = ? ORDER BY zone, team
