CREATE TABLE advisor (adv_id int PRIMARY KEY, adv_name text, office text);
CREATE TABLE investor (inv_id int PRIMARY KEY, inv_name text, adv_id int REFERENCES advisor, risk_profile text CHECK (risk_profile IN ('Conservative','Balanced','Aggressive')), accredited boolean, client_since date);
CREATE TABLE portfolio (pf_id int PRIMARY KEY, inv_id int REFERENCES investor, pf_type text CHECK (pf_type IN ('IRA','ROTH','TAXABLE')), cash_bal numeric);
CREATE TABLE security (sec_id int PRIMARY KEY, ticker text, sec_name text, asset_class text, sector text, last_px numeric, div_yield_pct numeric);
CREATE TABLE holding (pf_id int REFERENCES portfolio, sec_id int REFERENCES security, qty numeric, avg_cost numeric);
CREATE TABLE trade (trade_id bigint PRIMARY KEY, pf_id int REFERENCES portfolio, sec_id int REFERENCES security, side text CHECK (side IN ('BUY','SELL')), qty numeric, px numeric, commission numeric, trade_dt date, settle_dt date);
COMMENT ON COLUMN security.asset_class IS 'Equity, Bond, ETF';
COMMENT ON COLUMN trade.settle_dt IS 'null until settled';
