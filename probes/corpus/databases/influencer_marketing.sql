CREATE TABLE creators (id uuid PRIMARY KEY, name text, agency text, country text, niches text[], vetted boolean);
CREATE TABLE channels (id uuid PRIMARY KEY, creator_id uuid REFERENCES creators, platform text CHECK (platform IN ('Instagram','TikTok','YouTube')), handle text, followers int);
CREATE TABLE campaigns (id uuid PRIMARY KEY, name text, brand text, budget numeric, starts_on date, ends_on date);
CREATE TABLE collabs (id uuid PRIMARY KEY, campaign_id uuid REFERENCES campaigns, creator_id uuid REFERENCES creators, fee numeric, posts_agreed int, promo_code text, signed_on date, paid_on date);
CREATE TABLE posts (id uuid PRIMARY KEY, collab_id uuid REFERENCES collabs, channel_id uuid REFERENCES channels, url text, caption text, has_ad_disclosure boolean, views bigint, likes int, comments int, shares int, posted_at timestamptz);
CREATE TABLE code_orders (id bigint PRIMARY KEY, collab_id uuid REFERENCES collabs, order_value numeric, new_customer boolean, ordered_at timestamptz);
