-- By team, three seasons of strength in league $1, up to version $2.
SELECT team, list([season, as_of::VARCHAR] ORDER BY version) AS rounds,
    list([attack, attack_sd] ORDER BY version) AS attack,
    list([defence, defence_sd] ORDER BY version) AS defence
FROM strengths_by_round WHERE league = $1 AND version <= $2 AND season IN (
    SELECT season FROM seasons WHERE league = $1 ORDER BY season DESC LIMIT 3
) GROUP BY team
