CREATE TABLE cust (cust_id int PRIMARY KEY, cust_nm text, cr_lmt numeric, pay_terms_days int);
CREATE TABLE carr (carr_id int PRIMARY KEY, carr_nm text, scac char(4), hazmat_ok boolean, ins_exp_dt date);
CREATE TABLE loc (loc_id int PRIMARY KEY, city text, st_cd char(2));
CREATE TABLE shpmt (shpmt_no int PRIMARY KEY, cust_id int REFERENCES cust, carr_id int REFERENCES carr, orig_loc_id int REFERENCES loc, dest_loc_id int REFERENCES loc, stat text CHECK (stat IN ('BOOKED','IN_TRANSIT','DELIVERED','CANCELLED')), wt_lb numeric, dist_mi numeric, bill_amt numeric, cost_amt numeric, pu_dt date, due_dt date, dlv_dt date);
CREATE TABLE clm (clm_id int PRIMARY KEY, shpmt_no int REFERENCES shpmt, rsn text CHECK (rsn IN ('DAMAGE','SHORTAGE','THEFT')), clm_amt numeric, filed_dt date, settled_dt date);
COMMENT ON COLUMN shpmt.bill_amt IS 'billed to customer';
COMMENT ON COLUMN shpmt.cost_amt IS 'paid to carrier';
COMMENT ON COLUMN shpmt.pu_dt IS 'pickup date';
COMMENT ON TABLE clm IS 'cargo claims';
