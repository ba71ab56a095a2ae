CREATE TABLE staff (staff_id serial PRIMARY KEY, name text, role text CHECK (role IN ('server','bartender','cook','host','manager')), hourly_wage numeric, started date);
CREATE TABLE dining_tables (table_no int PRIMARY KEY, area text CHECK (area IN ('main','patio','bar')), seats int);
CREATE TABLE menu_items (item_id serial PRIMARY KEY, name text, course text CHECK (course IN ('starter','main','dessert','drink')), price numeric, food_cost numeric, vegetarian boolean, allergens text[]);
CREATE TABLE checks (check_id serial PRIMARY KEY, table_no int REFERENCES dining_tables, server_id int REFERENCES staff, covers int, opened_at timestamptz, closed_at timestamptz, total numeric, tip numeric, tender text CHECK (tender IN ('cash','card','gift_card')));
CREATE TABLE check_lines (check_id int REFERENCES checks, item_id int REFERENCES menu_items, qty int, comped boolean);
CREATE TABLE shifts (shift_id serial PRIMARY KEY, staff_id int REFERENCES staff, shift_date date, hours numeric);
CREATE TABLE reservations (res_id serial PRIMARY KEY, guest_name text, party_size int, reserved_for timestamptz, no_show boolean, notes text);
