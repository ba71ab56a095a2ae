CREATE TABLE athletes (id bigint PRIMARY KEY, username text, city text, birth_year int, premium boolean, coach_id bigint, created_at timestamptz);
COMMENT ON COLUMN athletes.coach_id IS 'another athlete';
CREATE TABLE gear (id bigint PRIMARY KEY, athlete_id bigint, brand text, model text, retired_at timestamptz);
CREATE TABLE activities (id bigint PRIMARY KEY, athlete_id bigint, gear_id bigint, name text, sport int, distance_m int, moving_secs int, elevation_m int, avg_hr int, device jsonb, started_at timestamptz);
COMMENT ON COLUMN activities.sport IS '0 run, 1 ride, 2 swim, 3 hike';
COMMENT ON COLUMN activities.device IS 'keys: make, firmware';
CREATE TABLE kudos (activity_id bigint, athlete_id bigint, created_at timestamptz);
CREATE TABLE challenges (id bigint PRIMARY KEY, title text, goal_km int, starts_on date, ends_on date);
CREATE TABLE challenge_entries (challenge_id bigint, athlete_id bigint, joined_on date, finished_on date);
