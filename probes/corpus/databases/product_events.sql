CREATE TABLE workspaces (workspace_id uuid PRIMARY KEY, name text, tier text CHECK (tier IN ('free','team','business')), created_at timestamptz);
CREATE TABLE app_users (user_id uuid PRIMARY KEY, workspace_id uuid, email text, role text, signup_source text, is_internal boolean, signed_up_at timestamptz, onboarded_at timestamptz);
CREATE TABLE sessions (session_id uuid PRIMARY KEY, user_id uuid, browser text, os text, country_code text, started_at timestamptz, ended_at timestamptz);
CREATE TABLE events (event_id bigint PRIMARY KEY, session_id uuid, user_id uuid, event_name text, properties jsonb, ts timestamptz);
CREATE TABLE nps_responses (id int PRIMARY KEY, user_id uuid, score int, comment text, answered_at timestamptz);
COMMENT ON COLUMN events.event_name IS 'page_view, doc_created, doc_shared, export_clicked, invite_sent';
COMMENT ON COLUMN events.properties IS 'keys: path, file_type, load_ms';
