CREATE TABLE creditors (cred_id int PRIMARY KEY, cred_name text, sector text, fee_pct numeric);
CREATE TABLE collectors (coll_id int PRIMARY KEY, coll_name text, shift text CHECK (shift IN ('day','evening')));
CREATE TABLE debtors (dbtr_id int PRIMARY KEY, dbtr_name text, state char(2), phone text, cease_contact boolean, bankrupt boolean);
CREATE TABLE cases (case_no int PRIMARY KEY, cred_id int, dbtr_id int, coll_id int, placed_amt numeric, bal_amt numeric, stat smallint, placed_dt date, closed_dt date);
CREATE TABLE calls (call_id bigint PRIMARY KEY, case_no int, coll_id int, call_ts timestamp, secs int, result text CHECK (result IN ('NO_ANSWER','VOICEMAIL','RIGHT_PARTY','WRONG_NUMBER')));
CREATE TABLE promises (ptp_id int PRIMARY KEY, case_no int, promised_amt numeric, promised_dt date, kept boolean);
CREATE TABLE recoveries (rec_id int PRIMARY KEY, case_no int, rec_amt numeric, rec_dt date);
COMMENT ON COLUMN cases.stat IS '1 active, 2 payment plan, 3 legal, 4 settled, 5 uncollectable';
COMMENT ON TABLE promises IS 'promises to pay';
