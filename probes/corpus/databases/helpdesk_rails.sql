CREATE TABLE organizations (id bigint PRIMARY KEY, name varchar, plan varchar, mrr_cents int, created_at timestamp);
CREATE TABLE users (id bigint PRIMARY KEY, organization_id bigint, name varchar, email varchar, locale varchar, created_at timestamp, deleted_at timestamp);
CREATE TABLE agents (id bigint PRIMARY KEY, name varchar, team varchar, active boolean);
CREATE TABLE tickets (id bigint PRIMARY KEY, user_id bigint, agent_id bigint, subject varchar, status int, priority int, channel varchar, tags text[], satisfaction int, created_at timestamp, first_replied_at timestamp, solved_at timestamp);
COMMENT ON COLUMN tickets.status IS '0 open, 1 pending, 2 solved, 3 closed';
COMMENT ON COLUMN tickets.priority IS '0 low, 1 normal, 2 high, 3 urgent';
CREATE TABLE comments (id bigint PRIMARY KEY, ticket_id bigint, body text, internal boolean, created_at timestamp);
