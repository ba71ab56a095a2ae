CREATE TABLE people (id uuid PRIMARY KEY, full_name text, company text, job_title text, country text, profile jsonb);
COMMENT ON COLUMN people.profile IS 'keys: diet, tshirt_size, first_timer (boolean)';
CREATE TABLE registrations (id uuid PRIMARY KEY, person_id uuid, pass_type text CHECK (pass_type IN ('standard','student','speaker','day_pass')), amount_paid numeric, discount_code text, registered_at timestamptz, badge_printed_at timestamptz);
CREATE TABLE rooms (id int PRIMARY KEY, name text, seats int, has_livestream boolean);
CREATE TABLE talks (id int PRIMARY KEY, speaker_id uuid, title text, track text, format text CHECK (format IN ('keynote','talk','workshop','lightning')), state text CHECK (state IN ('submitted','accepted','rejected','withdrawn')), room_id int, starts_at timestamptz, ends_at timestamptz);
CREATE TABLE talk_checkins (talk_id int, person_id uuid, rating int, feedback text);
CREATE TABLE sponsors (id int PRIMARY KEY, name text, tier text CHECK (tier IN ('Bronze','Silver','Gold')), fee numeric, booth text, signed_on date, paid_on date);
CREATE TABLE booth_scans (sponsor_id int, person_id uuid, scanned_at timestamptz);
