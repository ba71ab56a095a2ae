CREATE TABLE customers (id bigint PRIMARY KEY, name varchar, phone varchar, born_on date, sms_opt_in boolean, created_at timestamp, deleted_at timestamp);
CREATE TABLE drugs (id bigint PRIMARY KEY, name varchar, manufacturer varchar, form varchar, strength_mg numeric, controlled boolean, price_cents int);
CREATE TABLE prescribers (id bigint PRIMARY KEY, name varchar, npi varchar, clinic varchar);
CREATE TABLE prescriptions (id bigint PRIMARY KEY, customer_id bigint, drug_id bigint, prescriber_id bigint, status int, refills_left int, written_on date, expires_on date);
COMMENT ON COLUMN prescriptions.status IS '0 pending, 1 active, 2 on hold, 3 cancelled';
CREATE TABLE fills (id bigint PRIMARY KEY, prescription_id bigint, quantity int, copay_cents int, insurer_paid_cents int, filled_at timestamp, picked_up_at timestamp);
CREATE TABLE stock_lots (id bigint PRIMARY KEY, drug_id bigint, lot_number varchar, units_on_hand int, expires_on date);
