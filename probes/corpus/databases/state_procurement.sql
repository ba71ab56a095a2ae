CREATE SCHEMA ref; CREATE SCHEMA sourcing; CREATE SCHEMA ap;
CREATE TABLE ref.agency (agency_code text PRIMARY KEY, agency_name text, parent_code text REFERENCES ref.agency, annual_budget numeric);
CREATE TABLE ref.vendor (vendor_no int PRIMARY KEY, legal_name text, home_state text, small_business boolean, debarred_on date);
CREATE TABLE sourcing.tender (tender_no text PRIMARY KEY, agency_code text REFERENCES ref.agency, subject text, category text, method text CHECK (method IN ('open','restricted','sole_source','emergency')), estimate numeric, posted_on date, closes_on date);
CREATE TABLE sourcing.bid (bid_id int PRIMARY KEY, tender_no text REFERENCES sourcing.tender, vendor_no int REFERENCES ref.vendor, price numeric, technical_score numeric, received_on date, is_winner boolean);
CREATE TABLE sourcing.contract (contract_no text PRIMARY KEY, tender_no text REFERENCES sourcing.tender, vendor_no int REFERENCES ref.vendor, original_value numeric, current_value numeric, signed_on date, expires_on date);
CREATE TABLE ap.voucher (voucher_no int PRIMARY KEY, contract_no text REFERENCES sourcing.contract, amount numeric, invoiced_on date, paid_on date, fiscal_year int);
