CREATE TABLE consultants (id int PRIMARY KEY, name varchar, branch varchar);
CREATE TABLE companies (id int PRIMARY KEY, consultant_id int, name varchar, sector varchar, town varchar, created_at timestamp);
CREATE TABLE temps (id int PRIMARY KEY, first_name varchar, last_name varchar, mobile varchar, town varchar, has_car boolean, right_to_work_until date, tickets text[], created_at timestamp, deleted_at timestamp);
COMMENT ON COLUMN temps.tickets IS 'qualifications such as FLT, HGV, CSCS';
CREATE TABLE vacancies (id int PRIMARY KEY, company_id int, title varchar, positions int, urgent boolean, created_at timestamp, filled_at timestamp);
CREATE TABLE placements (id int PRIMARY KEY, vacancy_id int, temp_id int, pay_rate_cents int, charge_rate_cents int, starts_on date, ended_on date, end_reason int);
COMMENT ON COLUMN placements.end_reason IS '1 assignment finished, 2 quit, 3 dismissed, 4 went permanent';
CREATE TABLE timesheets (id int PRIMARY KEY, placement_id int, week_ending date, hours numeric, state varchar CHECK (state IN ('submitted','authorised','disputed','invoiced')));
