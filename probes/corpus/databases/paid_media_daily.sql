CREATE SCHEMA analytics;
CREATE TABLE analytics.rpt_paid_media (report_date date, platform text, account_nm text, campaign_nm text, adset_nm text, creative_id text, funnel_stage text, audience_type text, placement text, device text, market text, is_brand boolean, impr bigint, clicks int, video_starts int, video_completes int, landing_views int, add_to_carts int, checkouts int, purchases int, new_customers int, spend_eur numeric, revenue_eur numeric, agency_fee_eur numeric, loaded_at timestamptz);
CREATE TABLE analytics.creative_lookup (creative_id text PRIMARY KEY, creative_nm text, concept text, designer text, aspect_ratio text, length_sec int, is_ugc boolean, first_live date, retired_on date);
COMMENT ON COLUMN analytics.rpt_paid_media.platform IS 'Meta, Google, Pinterest, Snapchat';
COMMENT ON COLUMN analytics.rpt_paid_media.funnel_stage IS 'prospecting, retargeting';
COMMENT ON COLUMN analytics.rpt_paid_media.market IS 'DE, FR, ES, IT, NL';
