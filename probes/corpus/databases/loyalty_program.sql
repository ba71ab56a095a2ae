CREATE TABLE tiers (id bigint PRIMARY KEY, name varchar, min_points int, earn_multiplier numeric);
CREATE TABLE members (id bigint PRIMARY KEY, tier_id bigint, referrer_id bigint, card_number varchar, full_name varchar, birthday date, points_balance int, sms_opt_in boolean, created_at timestamp, deleted_at timestamp);
CREATE TABLE outlets (id bigint PRIMARY KEY, name varchar, city varchar, franchised boolean);
CREATE TABLE visits (id bigint PRIMARY KEY, member_id bigint, outlet_id bigint, spend_cents int, points_earned int, created_at timestamp);
CREATE TABLE rewards (id bigint PRIMARY KEY, title varchar, points_cost int, kind int, active boolean, expires_on date);
CREATE TABLE redemptions (id bigint PRIMARY KEY, member_id bigint, reward_id bigint, created_at timestamp, collected_at timestamp);
CREATE TABLE schema_migrations (version varchar PRIMARY KEY);
COMMENT ON COLUMN rewards.kind IS '0 voucher, 1 free item, 2 experience';
