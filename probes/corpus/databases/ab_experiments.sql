CREATE SCHEMA exp; CREATE SCHEMA core;
CREATE TABLE core.teams (team_id int PRIMARY KEY, team_name text, lead_name text);
CREATE TABLE core.visitors (visitor_id bigint PRIMARY KEY, platform text CHECK (platform IN ('web','ios','android')), country text, is_bot boolean, first_seen date);
CREATE TABLE core.feature_flags (flag_key text PRIMARY KEY, team_id int REFERENCES core.teams, enabled boolean, rollout_pct int, updated_at timestamptz);
CREATE TABLE exp.experiments (experiment_id int PRIMARY KEY, name text, team_id int REFERENCES core.teams, hypothesis text, state text CHECK (state IN ('planned','running','shipped','rolled_back')), labels text[], launched_on date, stopped_on date);
CREATE TABLE exp.variants (variant_id int PRIMARY KEY, experiment_id int REFERENCES exp.experiments, variant_name text, is_control boolean, traffic_pct int);
CREATE TABLE exp.exposures (visitor_id bigint REFERENCES core.visitors, variant_id int REFERENCES exp.variants, exposed_at timestamptz, converted_at timestamptz, revenue numeric);
