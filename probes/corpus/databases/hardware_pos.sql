CREATE TABLE cashiers (id int PRIMARY KEY, name text, is_supervisor boolean, hired date);
CREATE TABLE registers (id int PRIMARY KEY, label text, self_checkout boolean);
CREATE TABLE items (id int PRIMARY KEY, barcode text, name text, aisle int, dept text, shelf_price numeric, age_restricted boolean);
CREATE TABLE receipts (id bigint PRIMARY KEY, register_id int REFERENCES registers, cashier_id int REFERENCES cashiers, tender text CHECK (tender IN ('cash','card','trade_account')), subtotal numeric, tax numeric, total numeric, voided boolean, rung_at timestamp);
CREATE TABLE receipt_lines (receipt_id bigint REFERENCES receipts, item_id int REFERENCES items, qty numeric, price_charged numeric, override_by int REFERENCES cashiers);
CREATE TABLE drawer_counts (id int PRIMARY KEY, register_id int REFERENCES registers, cashier_id int REFERENCES cashiers, business_day date, expected_cash numeric, counted_cash numeric);
CREATE VIEW daily_takings AS SELECT rung_at::date AS day, count(*) AS receipts, sum(total) AS takings FROM receipts GROUP BY 1;
COMMENT ON COLUMN receipt_lines.override_by IS 'who overrode the price, null if nobody';
