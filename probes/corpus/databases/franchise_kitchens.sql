CREATE TABLE franchisee (fr_id int PRIMARY KEY, fr_name text, signed_dt date, royalty_pct numeric);
CREATE TABLE store (store_no int PRIMARY KEY, store_name text, fr_id int REFERENCES franchisee, region text, drive_thru boolean, opened_dt date, closed_dt date);
COMMENT ON COLUMN store.fr_id IS 'null for company-owned restaurants';
CREATE TABLE daily_sales (store_no int REFERENCES store, biz_dt date, net_sales numeric, txn_cnt int, labor_cost numeric, food_cost numeric, PRIMARY KEY (store_no, biz_dt));
CREATE TABLE ingredient (ingr_id int PRIMARY KEY, ingr_name text, supplier text, cost_per_kg numeric, frozen boolean);
CREATE TABLE waste_log (waste_id int PRIMARY KEY, store_no int REFERENCES store, ingr_id int REFERENCES ingredient, waste_dt date, kg numeric, reason text CHECK (reason IN ('expired','dropped','overcooked','over_prepped')));
CREATE TABLE hygiene_audit (audit_id int PRIMARY KEY, store_no int REFERENCES store, audit_dt date, auditor text, score int, critical_findings int, notes text);
