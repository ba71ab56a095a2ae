CREATE SCHEMA core; CREATE SCHEMA pay;
CREATE TABLE core.cost_centres (code text PRIMARY KEY, name text, division text);
CREATE TABLE core.workers (worker_no int PRIMARY KEY, full_name text, cost_centre_code text REFERENCES core.cost_centres, contract text CHECK (contract IN ('full_time','part_time','zero_hours')), hourly_rate numeric, tax_code text, iban text, union_member boolean, start_date date);
CREATE TABLE pay.runs (run_id int PRIMARY KEY, label text, state text CHECK (state IN ('draft','approved','paid')), approved_by text, period_end date);
CREATE TABLE pay.payslips (payslip_id int PRIMARY KEY, run_id int REFERENCES pay.runs, worker_no int REFERENCES core.workers, basic_hours numeric, overtime_hours numeric, gross numeric, tax numeric, net numeric, paid_on date);
CREATE TABLE pay.deductions (deduction_id int PRIMARY KEY, payslip_id int REFERENCES pay.payslips, kind text CHECK (kind IN ('pension','student_loan','union_dues','garnishment')), amount numeric);
CREATE TABLE pay.advances (advance_id int PRIMARY KEY, worker_no int REFERENCES core.workers, amount numeric, issued_on date, repaid_on date);
