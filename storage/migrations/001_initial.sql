-- Wide tables have no keys: in this file format a key doubles their size and slows every append.
-- A season has hundreds of forecasts, so their bulk is counts and decimals, which DuckDB packs.

-- Append-only ------------------------------------------------------------------------------------

CREATE TABLE stored.events (
    seq BIGINT NOT NULL,
    recorded_at TIMESTAMPTZ NOT NULL,
    league VARCHAR NOT NULL,
    type VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    schema_version INTEGER NOT NULL,
    payload JSON NOT NULL
);

CREATE TABLE stored.versions (
    version BIGINT NOT NULL,
    parent_version BIGINT,
    league VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    as_of DATE NOT NULL,
    round INTEGER NOT NULL,
    results INTEGER NOT NULL,
    event_seq BIGINT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    engine INTEGER NOT NULL,
    fingerprint VARCHAR NOT NULL,
    level DOUBLE NOT NULL,
    level_sd DOUBLE NOT NULL,
    home_advantage DOUBLE NOT NULL,
    home_advantage_sd DOUBLE NOT NULL
);

CREATE TABLE stored.strengths (
    version BIGINT NOT NULL,
    team VARCHAR NOT NULL,
    attack DOUBLE NOT NULL,
    attack_sd DOUBLE NOT NULL,
    defence DOUBLE NOT NULL,
    defence_sd DOUBLE NOT NULL,
    form DOUBLE NOT NULL,
    form_sd DOUBLE NOT NULL
);

-- The mean and covariance at each season's opening. Later ones are replayed from there when needed.
CREATE TABLE stored.opening_states (version BIGINT NOT NULL, state BLOB NOT NULL);

CREATE TABLE stored.forecasts (
    forecast BIGINT NOT NULL,
    league VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    as_of DATE NOT NULL,
    round INTEGER NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    backfilled BOOLEAN NOT NULL,
    version BIGINT NOT NULL,
    event_seq BIGINT NOT NULL,
    seed BIGINT NOT NULL,
    simulations BIGINT NOT NULL,
    engine INTEGER NOT NULL,
    fingerprint VARCHAR NOT NULL
);

CREATE TABLE stored.forecast_teams (
    forecast BIGINT NOT NULL,
    team VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    played INTEGER NOT NULL,
    points INTEGER NOT NULL,
    p_title DOUBLE NOT NULL,
    p_relegation DOUBLE NOT NULL,
    expected_points DOUBLE NOT NULL,
    points_p05 INTEGER NOT NULL,
    points_p95 INTEGER NOT NULL,
    best_position INTEGER NOT NULL,
    worst_position INTEGER NOT NULL,
    title_certain BOOLEAN NOT NULL,
    relegation_certain BOOLEAN NOT NULL,
    difficulty DOUBLE,
    coasting BOOLEAN NOT NULL,
    positions INTEGER[] NOT NULL,  -- seasons that ended in each place
    fewest_points INTEGER NOT NULL,
    -- Seasons that ended on each total from fewest_points up: all, as champion, and relegated.
    -- The zeros that would start `titles` and end `relegations` are left out.
    totals INTEGER[] NOT NULL,
    titles INTEGER[] NOT NULL,
    relegations INTEGER[] NOT NULL
);

CREATE TABLE stored.forecast_zones (
    forecast BIGINT NOT NULL,
    team VARCHAR NOT NULL,
    zone VARCHAR NOT NULL,
    probability DOUBLE NOT NULL,
    certain BOOLEAN NOT NULL
);

CREATE TABLE stored.forecast_stakes (
    forecast BIGINT NOT NULL,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    meeting INTEGER NOT NULL,
    team VARCHAR NOT NULL,
    zone VARCHAR NOT NULL,
    p_if_win DECIMAL(9, 6),
    p_if_draw DECIMAL(9, 6),
    p_if_loss DECIMAL(9, 6)
);

CREATE TABLE stored.forecast_moves (
    forecast BIGINT NOT NULL,
    since_forecast BIGINT NOT NULL,
    team VARCHAR NOT NULL,
    zone VARCHAR NOT NULL,
    p_before DOUBLE NOT NULL,
    p_after DOUBLE NOT NULL,
    own_results DECIMAL(9, 6) NOT NULL,
    other_results DECIMAL(9, 6) NOT NULL,
    strengths DECIMAL(9, 6) NOT NULL
);

CREATE TABLE stored.forecast_matches (
    forecast BIGINT NOT NULL,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    meeting INTEGER NOT NULL,
    day DATE,
    p_home DECIMAL(9, 8) NOT NULL,
    p_draw DECIMAL(9, 8) NOT NULL,
    p_away DECIMAL(9, 8) NOT NULL,
    expected_home_goals DECIMAL(9, 6) NOT NULL,
    expected_away_goals DECIMAL(9, 6) NOT NULL
);

-- Of each version, forecast and explanation as written. A migration that changes their tables must renew these.
CREATE TABLE stored.checksums (kind VARCHAR NOT NULL, id BIGINT NOT NULL, checksum VARCHAR NOT NULL);

-- Derived from the log, and replaced as it grows -------------------------------------------------

CREATE TABLE stored.leagues (
    league VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    country VARCHAR NOT NULL,
    tier INTEGER NOT NULL,
    timezone VARCHAR NOT NULL,
    season VARCHAR,
    parameters JSON NOT NULL,
    credits VARCHAR[] NOT NULL,
    usual_lag_hours DOUBLE NOT NULL,
    event_seq BIGINT NOT NULL,
    setup VARCHAR NOT NULL
);

CREATE TABLE stored.seasons (
    league VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    teams INTEGER NOT NULL,
    played INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    last_result DATE,
    champion VARCHAR,
    fingerprint VARCHAR NOT NULL
);

CREATE TABLE stored.names (league VARCHAR NOT NULL, name VARCHAR NOT NULL, team VARCHAR NOT NULL);

CREATE TABLE stored.doubts (league VARCHAR NOT NULL, doubt VARCHAR NOT NULL);

CREATE TABLE stored.decisions (
    league VARCHAR NOT NULL,
    seq BIGINT NOT NULL,
    source VARCHAR NOT NULL,
    type VARCHAR NOT NULL,
    season VARCHAR,
    day DATE,
    description VARCHAR NOT NULL
);

CREATE TABLE stored.matches (
    league VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    stage VARCHAR NOT NULL,
    round INTEGER,
    day DATE,
    kickoff TIMESTAMPTZ,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    meeting INTEGER NOT NULL,
    status VARCHAR NOT NULL,
    home_goals INTEGER,
    away_goals INTEGER,
    home_outcome VARCHAR,
    away_outcome VARCHAR,
    home_goals_played INTEGER,
    away_goals_played INTEGER,
    shots INTEGER[],
    shots_on_target INTEGER[],
    xg DOUBLE[],
    odds DOUBLE[],
    closing_odds DOUBLE[],
    early_market DOUBLE[],  -- the same two, as probabilities
    closing_market DOUBLE[],
    sources VARCHAR[] NOT NULL,
    disagreement VARCHAR
);

CREATE TABLE stored.standings (
    league VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    team VARCHAR NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    goals_for INTEGER NOT NULL,
    goals_against INTEGER NOT NULL,
    adjustment INTEGER NOT NULL,
    points INTEGER NOT NULL,
    tie_unresolved BOOLEAN NOT NULL
);

CREATE TABLE stored.current_versions (league VARCHAR NOT NULL, version BIGINT NOT NULL);

-- The newest posterior, which is the next prior.
CREATE TABLE stored.latest_states (league VARCHAR NOT NULL, version BIGINT NOT NULL, state BLOB NOT NULL);

-- The last reply taken in from each address. It is saved with that reply's events, so that a
-- restored backup never believes it has seen more than it holds.
CREATE TABLE stored.replies (
    league VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    etag VARCHAR,
    last_modified VARCHAR
);
