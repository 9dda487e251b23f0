-- The newest forecast of league $1 that takes in all that had happened by day $2.
FROM forecasts WHERE league = $1 AND as_of <= $2
AND forecast NOT IN (SELECT forecast FROM withdrawn_forecasts) AND version = (
    SELECT max(version) FROM state_versions WHERE league = $1 AND is_current AND as_of <= $2
) AND NOT EXISTS (
    FROM stored.decisions AS later
    WHERE later.league = $1 AND later.season = forecasts.season AND later.day <= $2
        AND (later.day > forecasts.as_of OR later.seq > forecasts.event_seq)
) ORDER BY forecast DESC LIMIT 1
