CREATE TYPE report_state AS ENUM ('draft','submitted','approved','rejected','reimbursed');
CREATE TABLE employees (id int PRIMARY KEY, name text, department text, office text, has_company_card boolean);
CREATE TABLE expense_reports (id int PRIMARY KEY, title text, submitter_id int REFERENCES employees, approver_id int REFERENCES employees, state report_state, submitted_on date, reimbursed_on date);
CREATE TABLE expense_types (id int PRIMARY KEY, label text, per_item_cap numeric);
CREATE TABLE expenses (id int PRIMARY KEY, report_id int REFERENCES expense_reports, type_id int REFERENCES expense_types, merchant text, amount numeric, spent_on date, receipt_url text, billable boolean);
CREATE TABLE mileage_claims (id int PRIMARY KEY, employee_id int REFERENCES employees, trip_date date, origin text, destination text, miles numeric, rate_per_mile numeric);
CREATE TABLE per_diem_rates (city text PRIMARY KEY, daily_rate numeric);
