CREATE TABLE comp_plans (id bigint PRIMARY KEY, name varchar, base_rate_pct numeric, accelerator_pct numeric, capped boolean);
CREATE TABLE payees (id bigint PRIMARY KEY, comp_plan_id bigint, manager_id bigint, name varchar, role varchar, team varchar, base_salary_cents bigint, started_on date, left_on date);
CREATE TABLE quotas (id bigint PRIMARY KEY, payee_id bigint, fiscal_year int, quarter int, target_cents bigint);
CREATE TABLE bookings (id bigint PRIMARY KEY, payee_id bigint, customer_name varchar, booking_type int, value_cents bigint, term_months int, booked_on date);
CREATE TABLE commissions (id bigint PRIMARY KEY, booking_id bigint, payee_id bigint, amount_cents bigint, earned_on date, paid_on date);
CREATE TABLE clawbacks (id bigint PRIMARY KEY, commission_id bigint, amount_cents bigint, reason varchar, created_at timestamp);
COMMENT ON COLUMN bookings.booking_type IS '0 new business, 1 upsell, 2 renewal';
COMMENT ON COLUMN payees.role IS 'AE, SDR, Account Manager';
