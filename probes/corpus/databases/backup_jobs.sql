CREATE TABLE bkp_job_hist (job_run_id bigint PRIMARY KEY, host_nm text, app_nm text, app_owner text, dc_cd text, os_family text, policy_nm text, bkp_type text CHECK (bkp_type IN ('FULL','INCR','LOG')), tgt_media text CHECK (tgt_media IN ('DISK','TAPE','CLOUD')), start_ts timestamp, end_ts timestamp, rc smallint, err_msg text, src_gb numeric, stored_gb numeric, file_cnt bigint, retry_cnt int, encrypted_yn char(1), offsite_yn char(1), expire_dt date, restore_test_dt date);
COMMENT ON COLUMN bkp_job_hist.rc IS '0 success, 1 partial, 2 failed';
COMMENT ON COLUMN bkp_job_hist.encrypted_yn IS 'Y or N';
COMMENT ON COLUMN bkp_job_hist.offsite_yn IS 'Y or N';
COMMENT ON COLUMN bkp_job_hist.dc_cd IS 'data centre: LON1, DUB2, NYC1';
