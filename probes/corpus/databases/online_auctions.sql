CREATE TABLE members (id int PRIMARY KEY, handle text, country text, feedback_score int, id_verified boolean, registered_on date, banned_at timestamptz);
CREATE TABLE categories (id int PRIMARY KEY, name text, parent_id int REFERENCES categories);
CREATE TABLE lots (id int PRIMARY KEY, seller_id int REFERENCES members, winner_id int REFERENCES members, category_id int REFERENCES categories, title text, condition text CHECK (condition IN ('new','used','for_parts')), start_price numeric, reserve_price numeric, hammer_price numeric, opens_at timestamptz, closes_at timestamptz);
CREATE TABLE bids (id bigint PRIMARY KEY, lot_id int REFERENCES lots, bidder_id int REFERENCES members, amount numeric, is_auto boolean, retracted boolean, placed_at timestamptz);
CREATE TABLE watches (member_id int REFERENCES members, lot_id int REFERENCES lots, added_at timestamptz);
COMMENT ON COLUMN lots.hammer_price IS 'final sale price, null if unsold';
