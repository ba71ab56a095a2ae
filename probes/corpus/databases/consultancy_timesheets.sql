CREATE TABLE clients (id int PRIMARY KEY, name text, industry text, created_at timestamp);
CREATE TABLE projects (id int PRIMARY KEY, client_id int, name text, billing_type int, budget_hours numeric, rag text CHECK (rag IN ('red','amber','green')), deadline date, archived_at timestamp);
COMMENT ON COLUMN projects.billing_type IS '1 fixed fee, 2 time and materials, 3 retainer';
CREATE TABLE people (id int PRIMARY KEY, name text, grade text, rate_cents int, weekly_capacity numeric, skills text[]);
COMMENT ON COLUMN people.rate_cents IS 'hourly billing rate';
CREATE TABLE time_entries (id bigint PRIMARY KEY, person_id int, project_id int, spent_on date, hours numeric, billable boolean, note text, approved_at timestamp);
CREATE TABLE milestones (id int PRIMARY KEY, project_id int, title text, fee_cents int, due_on date, completed_on date);
CREATE TABLE risks (id int PRIMARY KEY, project_id int, summary text, likelihood int, impact int, closed boolean);
