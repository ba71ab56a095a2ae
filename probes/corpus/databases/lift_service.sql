CREATE TABLE customer (cust_no int PRIMARY KEY, cust_name text, sector text);
CREATE TABLE building (bldg_no int PRIMARY KEY, cust_no int REFERENCES customer, bldg_name text, town text, floors int);
CREATE TABLE unit (unit_no text PRIMARY KEY, bldg_no int REFERENCES building, unit_type text CHECK (unit_type IN ('PASSENGER','GOODS','ESCALATOR')), maker text, load_kg int, install_yr int, cert_expiry date, out_of_service boolean);
CREATE TABLE contract (contract_no int PRIMARY KEY, cust_no int REFERENCES customer, cover text CHECK (cover IN ('BASIC','STANDARD','FULL')), annual_fee numeric, start_dt date, end_dt date);
CREATE TABLE mechanic (mech_no int PRIMARY KEY, mech_name text, patch text, apprentice boolean);
CREATE TABLE callout (callout_no int PRIMARY KEY, unit_no text REFERENCES unit, mech_no int REFERENCES mechanic, fault_desc text, entrapment boolean, logged_ts timestamp, arrived_ts timestamp, fixed_ts timestamp, charge_amt numeric);
COMMENT ON COLUMN callout.entrapment IS 'people trapped in the car';
