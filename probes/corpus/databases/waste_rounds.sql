CREATE TABLE ward (ward_id int PRIMARY KEY, ward_name text, households int);
CREATE TABLE lorry (lorry_id int PRIMARY KEY, fleet_no text, payload_kg int, electric boolean, in_service_since date);
CREATE TABLE round (round_id int PRIMARY KEY, round_name text, ward_id int, stream text CHECK (stream IN ('general','recycling','garden','food')), weekday text, stops int);
COMMENT ON COLUMN round.weekday IS 'Monday to Friday';
CREATE TABLE collection_run (run_id bigint PRIMARY KEY, round_id int, lorry_id int, crew_leader text, run_date date, left_depot time, back_at_depot time, collected_kg numeric, contaminated_kg numeric, miles numeric, completed boolean);
CREATE TABLE missed_bin (report_id int PRIMARY KEY, round_id int, address text, assisted boolean, reported_via text CHECK (reported_via IN ('web','phone','app')), reported_on date, recollected_on date);
CREATE TABLE bulky_booking (booking_id int PRIMARY KEY, ward_id int, resident text, items text[], fee_pence int, pickup_date date, cancelled boolean);
