CREATE TABLE card_product (prod_cd text PRIMARY KEY, prod_name text, network text, annual_fee numeric, cashback_pct numeric);
CREATE TABLE cardholder (holder_id int PRIMARY KEY, holder_name text, zip text, dob date, paperless boolean);
CREATE TABLE card (card_id int PRIMARY KEY, holder_id int REFERENCES cardholder, prod_cd text REFERENCES card_product, last4 char(4), credit_limit numeric, balance numeric, card_status smallint, issued_on date, activated_on date, expires_on date);
CREATE TABLE mcc (mcc_code char(4) PRIMARY KEY, mcc_desc text);
CREATE TABLE card_txn (txn_id bigint PRIMARY KEY, card_id int REFERENCES card, mcc_code char(4) REFERENCES mcc, merchant_name text, amount numeric, is_foreign boolean, entry_mode text CHECK (entry_mode IN ('CHIP','CONTACTLESS','ECOM','SWIPE')), decline_reason text, txn_time timestamptz);
CREATE TABLE statement (stmt_id int PRIMARY KEY, card_id int REFERENCES card, stmt_date date, closing_balance numeric, min_due numeric, paid_amount numeric, interest_charged numeric);
COMMENT ON COLUMN card.card_status IS '1 open, 2 blocked, 3 lost or stolen, 9 closed';
COMMENT ON COLUMN card_txn.decline_reason IS 'null when approved';
