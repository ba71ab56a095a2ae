CREATE TABLE depots (id int PRIMARY KEY, name text, postcode text);
CREATE TABLE vehicles (id int PRIMARY KEY, depot_id int, plate text, make text, model text, model_year int, fuel int, odometer_km int, leased boolean, inspection_due date, deleted_at timestamp);
COMMENT ON COLUMN vehicles.fuel IS '0 diesel, 1 petrol, 2 electric, 3 hybrid';
CREATE TABLE drivers (id int PRIMARY KEY, depot_id int, name text, phone text, penalty_points int, licence_expires_on date);
CREATE TABLE trips (id bigint PRIMARY KEY, vehicle_id int, driver_id int, started_at timestamp, ended_at timestamp, distance_km numeric, idle_minutes int, harsh_brakes int, max_speed int);
CREATE TABLE refuellings (id bigint PRIMARY KEY, vehicle_id int, litres numeric, cost_cents int, station text, created_at timestamp);
CREATE TABLE fines (id int PRIMARY KEY, driver_id int, offence text, amount_cents int, issued_on date, paid boolean);
