-- The public face of the history. Keep to syntax that DuckDB 1.4 reads.

CREATE OR REPLACE VIEW events AS
SELECT seq, recorded_at, league, type, source, payload, schema_version FROM stored.events;

CREATE OR REPLACE VIEW leagues AS
SELECT league, name, country, timezone, season, parameters, credits, usual_lag_hours, event_seq
FROM stored.leagues;

CREATE OR REPLACE VIEW seasons AS
SELECT league, season, status, teams, played, matches, last_result, champion FROM stored.seasons;

CREATE OR REPLACE VIEW team_names AS
SELECT league, name, team FROM stored.names;

CREATE OR REPLACE VIEW matches AS
SELECT
    league, season, stage, round, day, kickoff, home, away, meeting, status,
    home_goals, away_goals, home_outcome, away_outcome, home_goals_played, away_goals_played,
    shots[1] AS home_shots, shots[2] AS away_shots,
    shots_on_target[1] AS home_shots_on_target, shots_on_target[2] AS away_shots_on_target,
    xg[1] AS home_xg, xg[2] AS away_xg,
    odds, closing_odds, sources, disagreement
FROM stored.matches;

CREATE OR REPLACE VIEW match_reports AS
SELECT
    seq, recorded_at, events.league, source, report.season, report.stage,
    hosts.team AS home, visitors.team AS away, report.meeting, report.day, report.status,
    report.goals[1] AS home_goals, report.goals[2] AS away_goals
FROM (
    SELECT *, from_json(payload, '{"season": "VARCHAR", "stage": "VARCHAR", "home": "VARCHAR",
        "away": "VARCHAR", "meeting": "INTEGER", "day": "DATE", "status": "VARCHAR",
        "goals": "INTEGER[]"}') AS report
    FROM stored.events WHERE type = 'match_reported'
) AS events
JOIN stored.names AS hosts ON hosts.league = events.league AND hosts.name = report.home
JOIN stored.names AS visitors ON visitors.league = events.league AND visitors.name = report.away;

CREATE OR REPLACE VIEW entries AS
SELECT league, seq, recorded_at, decisions.source, decisions.type, season, day, description
FROM stored.decisions JOIN stored.events USING (league, seq);

CREATE OR REPLACE VIEW standings AS
SELECT
    league, season, position, team, played, won, drawn, lost, goals_for, goals_against,
    goals_for - goals_against AS goal_difference, adjustment, points, tie_unresolved
FROM stored.standings;

CREATE OR REPLACE VIEW state_versions AS
SELECT
    version, parent_version, league, season, as_of, round, results, event_seq, created_at,
    version IN (SELECT version FROM stored.current_versions) AS is_current,
    level, level_sd, home_advantage, home_advantage_sd, engine
FROM stored.versions;

CREATE OR REPLACE VIEW stored.states AS
FROM stored.opening_states UNION ALL SELECT version, state FROM stored.latest_states;

CREATE OR REPLACE VIEW strength_history AS
SELECT
    league, season, as_of, round, version, team,
    attack, attack_sd, defence, defence_sd, form, form_sd, created_at, is_current
FROM state_versions JOIN stored.strengths USING (version);

CREATE OR REPLACE VIEW team_strengths AS
SELECT * EXCLUDE (created_at, is_current) FROM strength_history WHERE is_current;

CREATE OR REPLACE VIEW strengths_by_round AS
SELECT * FROM team_strengths
WHERE version IN (
    SELECT max(version) FROM state_versions WHERE is_current GROUP BY league, season, round
);

CREATE OR REPLACE VIEW forecasts AS
SELECT * EXCLUDE (fingerprint) FROM stored.forecasts;

CREATE OR REPLACE VIEW withdrawn_forecasts AS
SELECT forecasts.league, forecasts.season, forecast, entry.seq, undo.recorded_at AS withdrawn_at
FROM (
    SELECT seq, recorded_at, (payload ->> 'seq')::BIGINT AS entry
    FROM stored.events WHERE source = 'operator' AND type = 'entry_withdrawn'
) AS undo
JOIN (
    FROM stored.events WHERE type IN ('file_imported', 'points_adjusted', 'result_entered')
) AS entry ON entry.seq = undo.entry
JOIN stored.forecasts ON forecasts.league = entry.league AND event_seq >= entry.seq AND event_seq < undo.seq
WHERE forecasts.season = coalesce(entry.payload ->> 'season', forecasts.season);

CREATE OR REPLACE VIEW stored.standing_forecasts AS
SELECT * FROM stored.forecasts WHERE forecast NOT IN (SELECT forecast FROM withdrawn_forecasts);

CREATE OR REPLACE VIEW stored.forecast_labels AS
SELECT league, season, as_of, round, created_at, backfilled, version, forecast, simulations
FROM stored.forecasts;

CREATE OR REPLACE VIEW season_odds AS
SELECT * EXCLUDE (positions, fewest_points, totals, titles, relegations, simulations),
    sqrt(p_title * (1 - p_title) / simulations) AS p_title_error,
    sqrt(p_relegation * (1 - p_relegation) / simulations) AS p_relegation_error
FROM stored.forecast_labels JOIN stored.forecast_teams USING (forecast);

-- Not one for a season that has since been withdrawn.
CREATE OR REPLACE VIEW stored.newest_forecasts AS
SELECT * FROM forecasts WHERE forecast IN (
    SELECT max(forecast) FROM stored.forecasts JOIN stored.seasons USING (league, season)
    WHERE NOT backfilled GROUP BY league
);

CREATE OR REPLACE VIEW latest_odds AS
SELECT * FROM season_odds WHERE forecast IN (SELECT forecast FROM stored.newest_forecasts);

CREATE OR REPLACE VIEW position_odds AS
SELECT * EXCLUDE (simulations, best_position, worst_position),
    best_position = worst_position OR position NOT BETWEEN best_position AND worst_position AS certain,
    sqrt(probability * (1 - probability) / simulations) AS error
FROM (
    SELECT
        labels.*, team, best_position, worst_position,
        unnest(generate_series(1, len(positions)))::INTEGER AS position,
        unnest(positions) / simulations AS probability
    FROM stored.forecast_labels AS labels JOIN stored.forecast_teams USING (forecast)
);

CREATE OR REPLACE VIEW zone_odds AS
SELECT * EXCLUDE (simulations), sqrt(probability * (1 - probability) / simulations) AS error
FROM stored.forecast_labels JOIN stored.forecast_zones USING (forecast);

CREATE OR REPLACE VIEW points_odds AS
SELECT * EXCLUDE (simulations, titles, relegations),
    seasons / simulations AS probability,
    coalesce(titles, 0) / seasons AS p_title,
    1 - coalesce(relegations, 0) / seasons AS p_survival
FROM (
    SELECT
        labels.*, team,
        unnest(range(fewest_points, fewest_points + len(totals)))::INTEGER AS final_points,
        unnest(totals) AS seasons, unnest(relegations) AS relegations,
        unnest(list_resize([]::INTEGER[], len(totals) - len(titles)) || titles) AS titles
    FROM stored.forecast_labels AS labels JOIN stored.forecast_teams USING (forecast)
)
WHERE seasons > 0;

CREATE OR REPLACE VIEW points_needed AS
SELECT
    league, season, as_of, round, created_at, backfilled, version, forecast, final_points,
    sum(seasons)::BIGINT AS seasons,
    sum(p_title * seasons) / sum(seasons) AS p_title,
    sum(p_survival * seasons) / sum(seasons) AS p_survival
FROM points_odds
GROUP BY league, season, as_of, round, created_at, backfilled, version, forecast, final_points;

-- A club may have been renamed since a forecast was made, so its names are looked up again.
CREATE OR REPLACE VIEW stored.forecast_fixtures AS
SELECT
    labels.* EXCLUDE (simulations), home, away, meeting, day,
    p_home::DOUBLE AS p_home, p_draw::DOUBLE AS p_draw, p_away::DOUBLE AS p_away,
    expected_home_goals::DOUBLE AS expected_home_goals,
    expected_away_goals::DOUBLE AS expected_away_goals,
    hosts.team AS host, visitors.team AS visitor
FROM stored.forecast_labels AS labels
JOIN stored.forecast_matches AS odds USING (forecast)
LEFT JOIN stored.names AS hosts ON hosts.league = labels.league AND hosts.name = odds.home
LEFT JOIN stored.names AS visitors ON visitors.league = labels.league AND visitors.name = odds.away;

CREATE OR REPLACE VIEW match_odds AS
SELECT
    odds.* EXCLUDE (host, visitor),
    early_market[1] AS market_home, early_market[2] AS market_draw, early_market[3] AS market_away
FROM stored.forecast_fixtures AS odds
LEFT JOIN (FROM stored.matches WHERE stage = 'regular') AS m ON m.league = odds.league
    AND m.season = odds.season AND m.home = host AND m.away = visitor AND m.meeting = odds.meeting;

CREATE OR REPLACE VIEW stored.scored_forecasts AS
SELECT
    * EXCLUDE (home_won, away_won),
    ((p_home - home_won) ** 2 + (p_away - away_won) ** 2) / 2 AS rps,
    -ln(greatest(CASE outcome WHEN 'home' THEN p_home WHEN 'draw' THEN p_draw ELSE p_away END, 1e-8))
        AS log_loss,
    CASE outcome WHEN 'home' THEN p_home WHEN 'draw' THEN p_draw ELSE p_away END
        = greatest(p_home, p_draw, p_away) AS hit,
    ((closing_market[1] - home_won) ** 2 + (closing_market[3] - away_won) ** 2) / 2 AS market_rps,
    forecast = max(forecast) OVER (PARTITION BY league, season, home, away, meeting, backfilled) AS is_last
FROM (
    SELECT
        m.league, m.season, m.day, m.home, m.away, m.meeting, forecast, created_at, backfilled,
        p_home, p_draw, p_away, home_goals_played, away_goals_played, closing_market,
        (home_goals_played > away_goals_played)::INTEGER AS home_won,
        (home_goals_played < away_goals_played)::INTEGER AS away_won,
        CASE WHEN home_won = 1 THEN 'home' WHEN away_won = 1 THEN 'away' ELSE 'draw' END AS outcome
    FROM stored.forecast_fixtures AS odds
    JOIN stored.matches AS m ON m.league = odds.league AND m.season = odds.season
        AND m.home = host AND m.away = visitor AND m.meeting = odds.meeting
    JOIN stored.leagues ON leagues.league = m.league
    WHERE stage = 'regular' AND home_goals_played IS NOT NULL
        AND CASE WHEN backfilled THEN forecast NOT IN (SELECT forecast FROM withdrawn_forecasts)
            ELSE created_at < coalesce(kickoff, timezone(timezone, m.day::TIMESTAMP)) END
);

CREATE OR REPLACE VIEW track_record AS
SELECT * EXCLUDE (backfilled, closing_market) FROM stored.scored_forecasts WHERE NOT backfilled;

CREATE OR REPLACE VIEW match_importance AS
SELECT * EXCLUDE (simulations, p_if_win, p_if_draw, p_if_loss),
    p_if_win::DOUBLE AS p_if_win, p_if_draw::DOUBLE AS p_if_draw, p_if_loss::DOUBLE AS p_if_loss,
    abs(p_if_win - p_if_loss)::DOUBLE AS importance
FROM stored.forecast_labels JOIN stored.forecast_stakes USING (forecast);

CREATE OR REPLACE VIEW odds_moves AS
SELECT * EXCLUDE (simulations, own_results, other_results, strengths),
    own_results::DOUBLE AS own_results, other_results::DOUBLE AS other_results,
    strengths::DOUBLE AS strengths,
    p_after - p_before - (own_results + other_results + strengths) AS rest,
    p_after - p_before AS change
FROM stored.forecast_labels JOIN stored.forecast_moves USING (forecast);

CREATE OR REPLACE MACRO odds_known_at(moment) AS TABLE
SELECT * FROM season_odds
WHERE forecast IN (
    SELECT max(forecast) FROM stored.forecasts
    WHERE NOT backfilled AND created_at <= CAST(moment AS TIMESTAMPTZ)
    GROUP BY league
);

COMMENT ON MACRO TABLE odds_known_at IS
'The rows of season_odds that were each league''s newest published forecast at a moment.';
