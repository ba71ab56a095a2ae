CREATE TABLE users (id bigint PRIMARY KEY, name varchar, email varchar, country varchar, id_verified boolean, created_at timestamp);
CREATE TABLE homes (id bigint PRIMARY KEY, host_id bigint REFERENCES users, title varchar, region varchar, kind varchar CHECK (kind IN ('cottage','apartment','cabin','villa')), sleeps int, nightly_cents int, cleaning_fee_cents int, amenities text[], rules jsonb, instant_book boolean, archived_at timestamp);
COMMENT ON COLUMN homes.rules IS 'keys: pets (boolean), min_nights (number), cancellation (flexible, strict)';
CREATE TABLE stays (id bigint PRIMARY KEY, home_id bigint REFERENCES homes, guest_id bigint REFERENCES users, arrive_on date, depart_on date, guests int, total_cents int, service_fee_cents int, status int, created_at timestamp);
COMMENT ON COLUMN stays.status IS '0 requested, 1 confirmed, 2 declined, 3 cancelled';
CREATE TABLE ratings (id bigint PRIMARY KEY, stay_id bigint REFERENCES stays, overall int, cleanliness int, comment text, host_reply text);
CREATE TABLE payouts (id bigint PRIMARY KEY, host_id bigint REFERENCES users, amount_cents int, state varchar CHECK (state IN ('scheduled','in_transit','paid','failed')), sent_on date);
