CREATE TABLE airport (iata char(3) PRIMARY KEY, name text, city text, country text, is_hub boolean);
CREATE TABLE aircraft (tail_no text PRIMARY KEY, model text, seats int, delivered date, leased boolean);
CREATE TABLE flight_leg (leg_id int PRIMARY KEY, flight_no text, origin char(3) REFERENCES airport, destination char(3) REFERENCES airport, tail_no text REFERENCES aircraft, sched_dep timestamptz, actual_dep timestamptz, actual_arr timestamptz, cancelled boolean, distance_km int, fuel_kg int);
CREATE TABLE traveller (traveller_id int PRIMARY KEY, name text, ff_tier text CHECK (ff_tier IN ('blue','silver','gold')), ff_points int);
COMMENT ON COLUMN traveller.ff_tier IS 'frequent flyer tier, null if not a member';
CREATE TABLE coupon (coupon_id int PRIMARY KEY, leg_id int REFERENCES flight_leg, traveller_id int REFERENCES traveller, cabin text CHECK (cabin IN ('economy','business')), seat text, fare numeric, bags int, booked_on date);
COMMENT ON TABLE coupon IS 'one ticket for one leg';
CREATE TABLE crew (crew_id int PRIMARY KEY, name text, rank text CHECK (rank IN ('captain','first_officer','cabin_crew')), base char(3) REFERENCES airport, medical_expires date);
CREATE TABLE crew_leg (crew_id int REFERENCES crew, leg_id int REFERENCES flight_leg);
