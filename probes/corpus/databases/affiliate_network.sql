CREATE TABLE tbl_affiliate (aff_id int PRIMARY KEY, aff_name text, site_url text, traffic_type text, country text, approved_dt date, is_suspended boolean);
CREATE TABLE tbl_offer (offer_id int PRIMARY KEY, offer_name text, brand text, pay_model text CHECK (pay_model IN ('CPA','CPL','REVSHARE')), cookie_days int, expiry_dt date);
CREATE TABLE tbl_click (click_id bigint PRIMARY KEY, aff_id int REFERENCES tbl_affiliate, offer_id int REFERENCES tbl_offer, sub_id text, referrer text, geo char(2), click_ts timestamp);
CREATE TABLE tbl_conversion (conv_id bigint PRIMARY KEY, click_id bigint REFERENCES tbl_click, aff_id int REFERENCES tbl_affiliate, offer_id int REFERENCES tbl_offer, sale_amt numeric, comm_amt numeric, conv_status text CHECK (conv_status IN ('Pending','Approved','Reversed')), conv_ts timestamp);
CREATE TABLE tbl_payout (payout_id int PRIMARY KEY, aff_id int REFERENCES tbl_affiliate, amt numeric, method text, paid_dt date);
COMMENT ON COLUMN tbl_affiliate.traffic_type IS 'blog, coupon, cashback, social';
COMMENT ON COLUMN tbl_payout.method IS 'PayPal, Wire, ACH';
