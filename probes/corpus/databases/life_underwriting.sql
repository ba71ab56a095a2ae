CREATE TABLE brokers (id uuid PRIMARY KEY, name text, network text, appointed_on date, terminated_on date);
CREATE TABLE applicants (id uuid PRIMARY KEY, first_name text, last_name text, born_on date, occupation text, annual_income_cents bigint, smoker boolean, conditions text[]);
CREATE TABLE underwriters (id uuid PRIMARY KEY, name text, authority_limit_cents bigint);
CREATE TABLE applications (id int PRIMARY KEY, applicant_id uuid, broker_id uuid, underwriter_id uuid, product text CHECK (product IN ('term_life','whole_life','critical_illness')), sum_assured_cents bigint, monthly_premium_cents int, term_years int, decision int, submitted_at timestamp, decided_at timestamp);
COMMENT ON COLUMN applications.decision IS '0 undecided, 1 accepted, 2 postponed, 3 declined';
CREATE TABLE evidence_requests (id int PRIMARY KEY, application_id int, kind text CHECK (kind IN ('gp_report','blood_test','financials','nurse_screening')), fee_cents int, requested_on date, received_on date);
CREATE TABLE beneficiaries (id int PRIMARY KEY, application_id int, name text, relationship text, share_pct numeric);
