CREATE TABLE tbl_material (mat_id int PRIMARY KEY, mat_code text, mat_name text, shelf_life_days int);
CREATE TABLE tbl_batch (batch_id int PRIMARY KEY, batch_no text, mat_id int REFERENCES tbl_material, reactor text, qty_kg numeric, mfg_date date, disposition text CHECK (disposition IN ('Released','On Hold','Rework','Scrapped')), release_date date);
CREATE TABLE tbl_spec (spec_id int PRIMARY KEY, mat_id int REFERENCES tbl_material, property text, lsl numeric, usl numeric, uom text);
COMMENT ON COLUMN tbl_spec.lsl IS 'lower spec limit';
COMMENT ON COLUMN tbl_spec.usl IS 'upper spec limit';
CREATE TABLE tbl_instrument (instr_id int PRIMARY KEY, instr_name text, last_cal_date date, next_cal_date date, in_service boolean);
CREATE TABLE tbl_result (result_id int PRIMARY KEY, batch_id int REFERENCES tbl_batch, spec_id int REFERENCES tbl_spec, instr_id int REFERENCES tbl_instrument, analyst text, result_val numeric, is_retest boolean, tested_at timestamp);
CREATE TABLE tbl_ncr (ncr_id int PRIMARY KEY, batch_id int REFERENCES tbl_batch, defect text, grade text CHECK (grade IN ('minor','major','critical')), cost numeric, opened date, closed date);
COMMENT ON TABLE tbl_ncr IS 'non-conformance reports';
