CREATE TABLE scored_txn (txn_id bigint PRIMARY KEY, txn_ts timestamptz, buyer_email text, acct_age_days int, amt_usd numeric, item_cnt int, pay_type text, card_bin text, issuer_ctry char(2), bill_ctry char(2), ship_ctry char(2), ip_ctry char(2), device_hash text, is_vpn boolean, is_guest boolean, express_ship boolean, avs_match boolean, cvv_match boolean, prior_orders int, risk_score numeric, model_ver text, rules_hit text[], decision text CHECK (decision IN ('ACCEPT','REVIEW','BLOCK')), latency_ms int, chargeback_dt date, extra jsonb);
CREATE TABLE manual_review (review_id int PRIMARY KEY, txn_id bigint, analyst text, verdict text CHECK (verdict IN ('legit','fraud')), queued_ts timestamptz, done_ts timestamptz, remark text);
CREATE TABLE blocklist (device_hash text PRIMARY KEY, added_by text, added_dt date, why text);
COMMENT ON COLUMN scored_txn.risk_score IS '0 to 100';
COMMENT ON COLUMN scored_txn.chargeback_dt IS 'null unless charged back';
COMMENT ON COLUMN scored_txn.extra IS 'keys: browser, storefront';
