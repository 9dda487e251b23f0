-- Each team's quality at the end of a league's season.
SELECT team, round((attack + defence) / 2, 4) AS quality FROM stored.strengths WHERE version = (
    SELECT max(version) FROM state_versions WHERE league = ? AND season = ? AND is_current
) ORDER BY team
