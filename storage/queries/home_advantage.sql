-- A league's home advantage every second round, with its 90% interval.
SELECT season, as_of, exp(home_advantage) - 1 AS mean,
    exp(home_advantage - 1.645 * home_advantage_sd) - 1 AS low,
    exp(home_advantage + 1.645 * home_advantage_sd) - 1 AS high
FROM state_versions WHERE league = ? AND is_current
QUALIFY version = max(version) OVER (PARTITION BY season, round // 2)
    AND (round > 0 OR version = max(version) OVER ())
ORDER BY as_of
