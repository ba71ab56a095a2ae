CREATE TABLE members (id bigint PRIMARY KEY, first_name varchar, last_name varchar, state varchar(2), birth_date date, annual_pay_cents bigint, tobacco_user boolean, created_at timestamp, deleted_at timestamp);
CREATE TABLE dependents (id bigint PRIMARY KEY, member_id bigint, name varchar, relationship varchar CHECK (relationship IN ('spouse','child','domestic_partner')), birth_date date, verified boolean);
CREATE TABLE carriers (id bigint PRIMARY KEY, name varchar, support_phone varchar);
CREATE TABLE plans (id bigint PRIMARY KEY, carrier_id bigint, name varchar, kind varchar CHECK (kind IN ('medical','vision','life','disability')), deductible_cents int, hsa_eligible boolean);
CREATE TABLE enrollments (id bigint PRIMARY KEY, member_id bigint, plan_id bigint, tier int, employee_premium_cents int, employer_premium_cents int, effective_on date, ended_on date);
COMMENT ON COLUMN enrollments.tier IS '0 self, 1 self plus spouse, 2 family';
CREATE TABLE reimbursements (id bigint PRIMARY KEY, member_id bigint, category varchar, amount_cents int, aasm_state varchar CHECK (aasm_state IN ('submitted','needs_receipt','approved','denied')), submitted_at timestamp, decided_at timestamp);
