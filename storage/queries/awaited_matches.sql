-- The dated matches of current seasons that have no result, with when they should end.
SELECT league, home, away, day,
    coalesce(kickoff + INTERVAL 110 MINUTE, timezone(timezone, day + TIME '22:00')) AS ends
FROM matches JOIN leagues USING (league, season) JOIN seasons USING (league, season)
WHERE matches.status IN ('scheduled', 'in_play') AND day IS NOT NULL
    AND seasons.status NOT IN ('curtailed', 'void')
ORDER BY ends, home
