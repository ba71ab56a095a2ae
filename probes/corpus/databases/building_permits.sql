CREATE TABLE tbl_parcel (parcel_no text PRIMARY KEY, addr text, zoning text CHECK (zoning IN ('residential','commercial','industrial','mixed_use')), lot_sqft int, owner_nm text, assessed_val numeric, historic_yn char(1) CHECK (historic_yn IN ('Y','N')));
CREATE TABLE tbl_contractor (lic_no text PRIMARY KEY, biz_nm text, trade text, lic_exp_dt date, bonded_yn char(1) CHECK (bonded_yn IN ('Y','N')));
CREATE TABLE tbl_permit (permit_no text PRIMARY KEY, parcel_no text REFERENCES tbl_parcel, lic_no text REFERENCES tbl_contractor, permit_typ text CHECK (permit_typ IN ('NEW_BUILD','REMODEL','DEMOLITION','ELECTRICAL','PLUMBING')), work_desc text, job_val numeric, fee_amt numeric, applied_dt date, issued_dt date);
CREATE TABLE tbl_inspector (insp_id int PRIMARY KEY, insp_nm text, hire_dt date);
CREATE TABLE tbl_inspection (inspection_id int PRIMARY KEY, permit_no text REFERENCES tbl_permit, insp_id int REFERENCES tbl_inspector, stage text, insp_dt date, result text CHECK (result IN ('PASS','FAIL','NO_ACCESS')));
CREATE TABLE tbl_violation (viol_id int PRIMARY KEY, parcel_no text REFERENCES tbl_parcel, viol_desc text, cited_dt date, fine_amt numeric, cured_dt date);
