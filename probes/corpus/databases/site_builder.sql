CREATE TABLE clients (client_id int PRIMARY KEY, client_name text, public_sector boolean);
CREATE TABLE jobs (job_id int PRIMARY KEY, job_name text, client_id int REFERENCES clients, city text, phase text CHECK (phase IN ('Tender','Groundworks','Structure','Fit-out','Complete')), site_manager text, contract_value numeric, start_date date, planned_finish date, actual_finish date);
CREATE TABLE subcontractors (sub_id int PRIMARY KEY, company text, trade text, insured_until date, prequalified boolean);
CREATE TABLE sub_invoices (invoice_id int PRIMARY KEY, job_id int REFERENCES jobs, sub_id int REFERENCES subcontractors, amount numeric, retention_held numeric, invoice_date date, paid_date date);
CREATE TABLE change_orders (co_id int PRIMARY KEY, job_id int REFERENCES jobs, description text, cost_impact numeric, days_added int, status text CHECK (status IN ('Submitted','Approved','Rejected')), raised_on date);
CREATE TABLE snags (snag_id int PRIMARY KEY, job_id int REFERENCES jobs, sub_id int REFERENCES subcontractors, location text, detail text, logged_on date, cleared_on date);
CREATE TABLE site_diary (job_id int REFERENCES jobs, diary_date date, workers_on_site int, weather text, hours_lost numeric, PRIMARY KEY (job_id, diary_date));
