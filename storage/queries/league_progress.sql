-- How far each league has got: those in the log, and those named, which may not have loaded.
SELECT league, coalesce(name, league) AS name, season, status, played, matches, last_result,
    usual_lag_hours,
    (SELECT max(created_at) FROM forecasts WHERE league = listed.league) AS forecast_at
FROM (SELECT league FROM leagues UNION SELECT unnest(?::VARCHAR[])) AS listed
LEFT JOIN leagues USING (league) LEFT JOIN seasons USING (league, season) ORDER BY league
