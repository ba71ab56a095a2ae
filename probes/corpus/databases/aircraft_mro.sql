CREATE TYPE check_type AS ENUM ('A','C','D');
CREATE TABLE operators (operator_id int PRIMARY KEY, airline text, icao char(3), home_base text);
CREATE TABLE aircraft (registration text PRIMARY KEY, operator_id int REFERENCES operators, type_code text, flight_hours numeric, cycles int, built date, grounded boolean);
CREATE TABLE hangar_visits (visit_id int PRIMARY KEY, registration text REFERENCES aircraft, check_kind check_type, bay text, inducted date, planned_release date, released date, quoted numeric, invoiced numeric);
CREATE TABLE technicians (technician_id int PRIMARY KEY, surname text, given_name text, licence text CHECK (licence IN ('B1','B2','C')), type_ratings text[]);
CREATE TABLE task_cards (card_id int PRIMARY KEY, visit_id int REFERENCES hangar_visits, ata_chapter int, summary text, routine boolean, est_hours numeric, booked_hours numeric, performed_by int REFERENCES technicians, inspected_by int REFERENCES technicians, signed_off date);
CREATE TABLE components (serial_no text PRIMARY KEY, part_name text, registration text REFERENCES aircraft, cycles_used int, cycle_limit int, fitted date);
COMMENT ON COLUMN components.registration IS 'null when in stores';
