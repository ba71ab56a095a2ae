CREATE TABLE merchants (id text PRIMARY KEY, business_name text, mcc text, country text, payouts_enabled boolean, created timestamptz);
CREATE TABLE charges (id text PRIMARY KEY, merchant_id text REFERENCES merchants, amount_cents bigint, fee_cents int, currency text, status text CHECK (status IN ('succeeded','failed','requires_action')), failure_code text, card jsonb, risk_score int, created timestamptz);
CREATE TABLE refunds (id text PRIMARY KEY, charge_id text REFERENCES charges, amount_cents bigint, reason text, created timestamptz);
CREATE TABLE disputes (id text PRIMARY KEY, charge_id text REFERENCES charges, amount_cents bigint, reason text, status text CHECK (status IN ('needs_response','under_review','won','lost')), evidence_due date, opened_at timestamptz);
CREATE TABLE payouts (id text PRIMARY KEY, merchant_id text REFERENCES merchants, amount_cents bigint, initiated_on date, arrived_on date);
COMMENT ON COLUMN charges.card IS 'keys: brand (visa, mastercard, amex), funding (credit, debit, prepaid), last4';
COMMENT ON COLUMN charges.currency IS 'lower case: usd, eur, gbp';
