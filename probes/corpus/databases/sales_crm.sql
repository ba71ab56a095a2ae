CREATE TABLE reps (rep_id int PRIMARY KEY, full_name text, territory text, manager_id int REFERENCES reps, annual_quota numeric, hired_on date);
CREATE TABLE companies (company_id int PRIMARY KEY, name text, industry text, employee_count int, city text, website text);
CREATE TABLE contacts (contact_id int PRIMARY KEY, company_id int REFERENCES companies, first_name text, last_name text, job_title text, email text, phone text, do_not_call boolean);
CREATE TABLE deals (deal_id int PRIMARY KEY, title text, company_id int REFERENCES companies, owner_id int REFERENCES reps, stage text CHECK (stage IN ('Discovery','Proposal','Negotiation','Closed Won','Closed Lost')), amount numeric, probability numeric, opened_on date, expected_close date, closed_on date);
CREATE TABLE activities (activity_id int PRIMARY KEY, deal_id int REFERENCES deals, rep_id int REFERENCES reps, kind text CHECK (kind IN ('call','email','meeting','demo')), occurred_at timestamptz, duration_min int, notes text);
COMMENT ON COLUMN deals.probability IS '0 to 1';
