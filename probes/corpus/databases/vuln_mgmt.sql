CREATE TYPE sev AS ENUM ('low','medium','high','critical');
CREATE TABLE teams (id serial PRIMARY KEY, name text, slack_channel text);
CREATE TABLE assets (id serial PRIMARY KEY, hostname text, ip inet, os text, environment text CHECK (environment IN ('prod','staging','dev')), internet_facing boolean, team_id int REFERENCES teams, last_scanned_at timestamptz);
CREATE TABLE vulnerabilities (id serial PRIMARY KEY, cve text, summary text, severity sev, cvss numeric(3,1), exploit_available boolean, published_on date);
CREATE TABLE findings (id serial PRIMARY KEY, asset_id int REFERENCES assets, vulnerability_id int REFERENCES vulnerabilities, status text CHECK (status IN ('open','fixed','risk_accepted','false_positive')), scanner text, port int, detected_on date, due_on date, fixed_on date);
CREATE TABLE waivers (id serial PRIMARY KEY, finding_id int REFERENCES findings, approver text, justification text, expires_on date);
CREATE TABLE phishing_campaigns (id serial PRIMARY KEY, name text, sent_on date, recipients int, clicks int, reports int);
