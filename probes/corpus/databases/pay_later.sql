CREATE TABLE consumers (id bigint PRIMARY KEY, email varchar, date_of_birth date, spending_limit_cents int, autopay boolean, created_at timestamp, deleted_at timestamp);
CREATE TABLE retailers (id bigint PRIMARY KEY, name varchar, vertical varchar, merchant_fee_bps int, went_live_on date);
CREATE TABLE plans (id bigint PRIMARY KEY, consumer_id bigint, retailer_id bigint, product varchar, aasm_state varchar, total_cents int, down_payment_cents int, in_store boolean, created_at timestamp, completed_at timestamp);
CREATE TABLE instalments (id bigint PRIMARY KEY, plan_id bigint, position int, amount_cents int, late_fee_cents int, due_on date, paid_on date, retry_count int);
CREATE TABLE hardship_requests (id bigint PRIMARY KEY, consumer_id bigint, explanation text, outcome int, created_at timestamp);
CREATE TABLE ar_internal_metadata (key varchar PRIMARY KEY, value varchar);
COMMENT ON COLUMN plans.product IS 'pay_in_4, pay_in_30, monthly';
COMMENT ON COLUMN plans.aasm_state IS 'active, completed, defaulted, refunded';
COMMENT ON COLUMN hardship_requests.outcome IS '0 waiting, 1 granted, 2 refused';
