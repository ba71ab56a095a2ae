CREATE SCHEMA metering; CREATE SCHEMA billing;
CREATE TABLE billing.orgs (org_id uuid PRIMARY KEY, slug text, plan text CHECK (plan IN ('hobby','startup','scale')), monthly_quota bigint, prepaid_credit_cents bigint, settings jsonb, created_at timestamptz);
CREATE TABLE metering.api_keys (key_id uuid PRIMARY KEY, org_id uuid REFERENCES billing.orgs, label text, scopes text[], is_test boolean, last_used_at timestamptz, revoked_at timestamptz);
CREATE TABLE metering.meters (meter_id int PRIMARY KEY, name text, price_per_thousand numeric);
CREATE TABLE metering.usage (key_id uuid REFERENCES metering.api_keys, meter_id int REFERENCES metering.meters, day date, region text, requests bigint, errors bigint);
CREATE TABLE billing.usage (org_id uuid REFERENCES billing.orgs, billing_month date, included_requests bigint, overage_requests bigint, charged_cents bigint, finalized boolean);
COMMENT ON TABLE metering.usage IS 'raw daily traffic per key';
COMMENT ON TABLE billing.usage IS 'monthly billed usage per org';
COMMENT ON COLUMN billing.orgs.settings IS 'keys: auto_recharge (true/false), alert_email';
