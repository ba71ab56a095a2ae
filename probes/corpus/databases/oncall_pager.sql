CREATE TABLE services (id uuid PRIMARY KEY, name text, tier int, squad text, runbook_url text);
CREATE TABLE responders (id uuid PRIMARY KEY, name text, timezone text, mobile text);
CREATE TABLE incidents (id uuid PRIMARY KEY, number int, service_id uuid, responder_id uuid, title text, severity text CHECK (severity IN ('SEV1','SEV2','SEV3')), root_cause text, customers_affected int, triggered_at timestamptz, acknowledged_at timestamptz, resolved_at timestamptz);
CREATE TABLE oncall_shifts (id uuid PRIMARY KEY, responder_id uuid, service_id uuid, is_primary boolean, starts_at timestamptz, ends_at timestamptz);
CREATE TABLE postmortems (id uuid PRIMARY KEY, incident_id uuid, author text, published boolean, created_at timestamptz);
CREATE TABLE action_items (id uuid PRIMARY KEY, postmortem_id uuid, description text, owner text, due_on date, done boolean);
CREATE VIEW unresolved_incidents AS SELECT number, title, severity, triggered_at FROM incidents WHERE resolved_at IS NULL;
