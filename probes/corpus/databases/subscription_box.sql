CREATE TABLE box_plans (plan_code text PRIMARY KEY, plan_name text, monthly_price numeric, items_per_box int);
CREATE TABLE subscribers (sub_id int PRIMARY KEY, full_name text, city text, plan_code text REFERENCES box_plans, state text CHECK (state IN ('active','paused','payment_failed','cancelled')), is_gift boolean, preferences jsonb, referred_by int REFERENCES subscribers, joined date, cancelled date);
CREATE TABLE snacks (snack_id int PRIMARY KEY, snack_name text, maker text, origin text, unit_cost numeric, vegan boolean, allergens text[]);
CREATE TABLE boxes (box_id int PRIMARY KEY, sub_id int REFERENCES subscribers, theme text, charged numeric, postage numeric, packed_on date, posted_on date);
CREATE TABLE box_contents (box_id int REFERENCES boxes, snack_id int REFERENCES snacks, rating int);
CREATE TABLE skips (sub_id int REFERENCES subscribers, skipped_month date, reason text);
COMMENT ON COLUMN subscribers.preferences IS 'keys: spice (mild, medium, hot), diet (vegan, vegetarian, any)';
COMMENT ON COLUMN box_contents.rating IS '1 to 5, null if not rated';
