CREATE TABLE district (district_id int PRIMARY KEY, district_nm text, population int);
CREATE TABLE acct (acct_no bigint PRIMARY KEY, holder_nm text, svc_addr text, district_id int REFERENCES district, acct_cls char(1), autopay_flg boolean, bal_amt numeric, open_dt date, close_dt date);
COMMENT ON COLUMN acct.acct_cls IS 'R residential, C commercial, I industrial';
CREATE TABLE mtr (mtr_id int PRIMARY KEY, acct_no bigint REFERENCES acct, serial_no text, size_mm int, smart_flg boolean, install_dt date);
CREATE TABLE mtr_read (read_id bigint PRIMARY KEY, mtr_id int REFERENCES mtr, read_dt date, usage_m3 numeric, est_flg boolean);
COMMENT ON COLUMN mtr_read.est_flg IS 'estimated, not actual';
CREATE TABLE main_burst (burst_id int PRIMARY KEY, district_id int REFERENCES district, street text, pipe_matl text, rpt_ts timestamp, fix_ts timestamp, loss_m3 numeric, repair_cost numeric);
CREATE TABLE lab_sample (sample_id int PRIMARY KEY, works_nm text, sample_dt date, ph numeric, chlorine_mgl numeric, turbidity_ntu numeric, pass_flg boolean);
