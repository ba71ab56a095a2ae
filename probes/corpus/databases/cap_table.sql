CREATE TYPE holder_kind AS ENUM ('founder','employee','angel','fund','advisor');
CREATE TABLE stakeholders (id int PRIMARY KEY, legal_name text, kind holder_kind, country text, board_seat boolean, terminated_on date);
CREATE TABLE share_classes (id int PRIMARY KEY, name text, authorized_shares bigint, votes_per_share int, is_preferred boolean);
CREATE TABLE rounds (id int PRIMARY KEY, name text, lead_investor_id int REFERENCES stakeholders, pre_money numeric, amount_raised numeric, closed_on date);
CREATE TABLE certificates (id int PRIMARY KEY, cert_no text, holder_id int REFERENCES stakeholders, class_id int REFERENCES share_classes, round_id int REFERENCES rounds, shares bigint, price_per_share numeric, issued_on date);
CREATE TABLE option_grants (id int PRIMARY KEY, holder_id int REFERENCES stakeholders, grant_type text CHECK (grant_type IN ('ISO','NSO')), granted int, vested int, exercised int, strike numeric, granted_on date, cliff_on date, accepted_on date);
CREATE TABLE safes (id int PRIMARY KEY, holder_id int REFERENCES stakeholders, principal numeric, valuation_cap numeric, discount_pct numeric, signed_on date, converted_on date);
CREATE TABLE valuations (id int PRIMARY KEY, effective_on date, fair_value_per_share numeric, appraiser text);
