CREATE TABLE country (iso2 char(2) PRIMARY KEY, country_name text, currency char(3), high_risk boolean);
CREATE TABLE sender (sender_id int PRIMARY KEY, full_name text, occupation text, id_type text, id_expiry date, registered date);
CREATE TABLE beneficiary (beneficiary_id int PRIMARY KEY, sender_id int REFERENCES sender, full_name text, relationship text, mobile text);
CREATE TABLE agent (agent_id int PRIMARY KEY, trading_name text, city text, float_usd numeric);
CREATE TABLE remittance (ref text PRIMARY KEY, sender_id int REFERENCES sender, beneficiary_id int REFERENCES beneficiary, agent_id int REFERENCES agent, from_country char(2) REFERENCES country, to_country char(2) REFERENCES country, send_usd numeric, fee_usd numeric, fx_rate numeric, payout_method text CHECK (payout_method IN ('CASH_PICKUP','BANK_DEPOSIT','MOBILE_MONEY')), status text CHECK (status IN ('IN_PROGRESS','ON_HOLD','PAID_OUT','CANCELLED')), sent_at timestamptz, paid_at timestamptz);
CREATE TABLE screening_alert (alert_id int PRIMARY KEY, ref text REFERENCES remittance, watchlist text, match_score int, analyst text, raised_at timestamptz, cleared_at timestamptz);
COMMENT ON COLUMN remittance.agent_id IS 'null when sent online';
