CREATE TYPE move_kind AS ENUM ('LOAD','DISCHARGE','RESTOW');
CREATE TABLE shipping_lines (line_code text PRIMARY KEY, line_name text, hq_country text);
CREATE TABLE vessels (imo int PRIMARY KEY, vessel_name text, line_code text REFERENCES shipping_lines, flag text, length_m numeric, capacity_teu int);
CREATE TABLE port_calls (call_id int PRIMARY KEY, imo int REFERENCES vessels, berth text, eta timestamptz, arrived_at timestamptz, departed_at timestamptz, port_dues numeric);
CREATE TABLE containers (container_no text PRIMARY KEY, line_code text REFERENCES shipping_lines, size_ft int, gross_kg int, is_reefer boolean, is_empty boolean, customs_hold boolean, yard_block text, yard_in date, yard_out date);
CREATE TABLE cranes (crane_id int PRIMARY KEY, crane_name text, max_lift_kg int, year_built int);
CREATE TABLE moves (move_id bigint PRIMARY KEY, call_id int REFERENCES port_calls, container_no text REFERENCES containers, crane_id int REFERENCES cranes, kind move_kind, moved_at timestamptz);
