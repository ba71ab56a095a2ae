CREATE TABLE advertisers (id int PRIMARY KEY, name text, vertical text, account_manager text);
CREATE TABLE campaigns (id int PRIMARY KEY, advertiser_id int REFERENCES advertisers, name text, objective text CHECK (objective IN ('AWARENESS','TRAFFIC','CONVERSIONS')), status text CHECK (status IN ('DRAFT','LIVE','PAUSED','ENDED')), budget numeric, start_date date, end_date date, target_countries text[]);
CREATE TABLE ads (id int PRIMARY KEY, campaign_id int REFERENCES campaigns, headline text, format text, landing_url text, approved boolean, rejection_reason text);
CREATE TABLE ad_stats (ad_id int REFERENCES ads, stat_date date, device text, impressions bigint, clicks int, conversions int, cost numeric);
COMMENT ON COLUMN campaigns.target_countries IS 'ISO codes such as US, DE';
COMMENT ON COLUMN ads.format IS 'banner, video, carousel, native';
