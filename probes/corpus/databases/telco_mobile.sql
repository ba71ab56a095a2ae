CREATE TABLE plan (plan_id int PRIMARY KEY, plan_name text, monthly_fee numeric, data_cap_gb int, prepaid boolean);
COMMENT ON COLUMN plan.data_cap_gb IS 'null means unlimited';
CREATE TABLE subscriber (sub_id int PRIMARY KEY, full_name text, msisdn text, city text, plan_id int REFERENCES plan, status text CHECK (status IN ('active','suspended','ported_out','terminated')), esim boolean, activated_on date, contract_end date);
CREATE TABLE cell_site (site_id int PRIMARY KEY, site_name text, tech text CHECK (tech IN ('3G','4G','5G')), province text);
CREATE TABLE call_record (call_id bigint PRIMARY KEY, caller_id int REFERENCES subscriber, callee_id int REFERENCES subscriber, site_id int REFERENCES cell_site, started_at timestamptz, duration_sec int, dropped boolean, charge numeric);
CREATE TABLE data_usage (sub_id int REFERENCES subscriber, usage_date date, mb numeric, roaming boolean, PRIMARY KEY (sub_id, usage_date));
CREATE TABLE bill (bill_id bigint PRIMARY KEY, sub_id int REFERENCES subscriber, issued_on date, total numeric, state text CHECK (state IN ('issued','paid','past_due','written_off')), paid_on date);
