-- How far each league has got.
SELECT league, name, season, status, played, matches, last_result, usual_lag_hours,
    (SELECT max(created_at) FROM forecasts WHERE league = leagues.league) AS forecast_at
FROM leagues LEFT JOIN seasons USING (league, season) ORDER BY league
