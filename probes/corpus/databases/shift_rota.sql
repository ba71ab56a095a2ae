CREATE TABLE sites (id int PRIMARY KEY, name text, region text, weekly_labour_budget numeric);
CREATE TABLE staff (id int PRIMARY KEY, site_id int, name text, role text, hourly_wage numeric, contracted_hours int, first_aider boolean, available_days text[], probation_ends date);
COMMENT ON COLUMN staff.available_days IS 'Mon, Tue, Wed, Thu, Fri, Sat, Sun';
CREATE TABLE shifts (id bigint PRIMARY KEY, site_id int, staff_id int, starts_at timestamp, ends_at timestamp, paid_hours numeric, published boolean, clocked_in_at timestamp, clocked_out_at timestamp);
CREATE TABLE swap_requests (id int PRIMARY KEY, shift_id bigint, from_staff_id int, to_staff_id int, status smallint, created_at timestamp);
COMMENT ON COLUMN swap_requests.status IS '0 waiting, 1 accepted, 2 declined';
CREATE TABLE absences (id int PRIMARY KEY, staff_id int, reason text CHECK (reason IN ('sickness','holiday','no_show','bereavement')), first_day date, last_day date, days_lost numeric);
