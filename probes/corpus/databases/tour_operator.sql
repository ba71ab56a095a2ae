CREATE TABLE dest (dest_id int PRIMARY KEY, dest_nm text, ctry text, visa_req boolean);
CREATE TABLE tour (tour_id int PRIMARY KEY, tour_nm text, dest_id int REFERENCES dest, dur_days int, diff_lvl text CHECK (diff_lvl IN ('easy','moderate','hard')), list_prc numeric);
CREATE TABLE guide (guide_id int PRIMARY KEY, guide_nm text, langs text[], day_rt numeric);
CREATE TABLE dep (dep_id int PRIMARY KEY, tour_id int REFERENCES tour, guide_id int REFERENCES guide, dep_dt date, max_pax int);
COMMENT ON TABLE dep IS 'scheduled departures';
CREATE TABLE cust (cust_id int PRIMARY KEY, cust_nm text, home_ctry text, dob date, passport_exp_dt date);
CREATE TABLE bkg (bkg_ref text PRIMARY KEY, cust_id int REFERENCES cust, dep_id int REFERENCES dep, bkg_dt date, pax int, tot_amt numeric, paid_amt numeric, sts char(1), ins_flg boolean);
COMMENT ON COLUMN bkg.sts IS 'C confirmed, W waitlisted, X cancelled';
COMMENT ON COLUMN bkg.ins_flg IS 'bought travel insurance';
