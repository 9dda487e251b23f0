-- The finished seasons of the divisions next to a tier, in one country.
SELECT league, tier, seasons.season
FROM stored.seasons JOIN stored.leagues USING (league)
WHERE country = ? AND country <> '' AND abs(tier - ?) = 1
    AND status NOT IN ('upcoming', 'running') AND played >= 0.6 * matches ORDER BY ALL
