CREATE TYPE prio AS ENUM ('ROUTINE','URGENT','STAT');
CREATE TABLE clnt (clnt_id int PRIMARY KEY, clnt_nm text, st_cd char(2), actv_flg boolean);
COMMENT ON TABLE clnt IS 'ordering practices';
CREATE TABLE spcmn (spcmn_id int PRIMARY KEY, accn_no text, clnt_id int REFERENCES clnt, spcmn_typ text CHECK (spcmn_typ IN ('blood','urine','swab','tissue')), priority prio, coll_ts timestamp, rcvd_ts timestamp, rej_rsn text);
COMMENT ON COLUMN spcmn.rej_rsn IS 'rejection reason, null if accepted';
CREATE TABLE tst (tst_cd text PRIMARY KEY, tst_nm text, dept text, price_amt numeric, ref_lo numeric, ref_hi numeric);
CREATE TABLE instr (instr_id int PRIMARY KEY, instr_nm text, vndr text, last_cal_dt date);
COMMENT ON TABLE instr IS 'analyzers';
CREATE TABLE rslt (rslt_id int PRIMARY KEY, spcmn_id int REFERENCES spcmn, tst_cd text REFERENCES tst, instr_id int REFERENCES instr, rslt_val numeric, crit_flg boolean, rslt_ts timestamp);
