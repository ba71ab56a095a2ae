CREATE TABLE orgs_charity (id serial PRIMARY KEY, name varchar(120), cause varchar(40), town varchar(60), is_active boolean);
CREATE TABLE people_volunteer (id serial PRIMARY KEY, full_name varchar(120), phone varchar(20), town varchar(60), has_car boolean, background_check_expires date, date_joined timestamptz);
CREATE TABLE people_skill (id serial PRIMARY KEY, label varchar(60));
CREATE TABLE people_volunteer_skills (id serial PRIMARY KEY, volunteer_id int, skill_id int);
CREATE TABLE rota_shift (id serial PRIMARY KEY, charity_id int, title varchar(120), date date, places int, is_remote boolean);
CREATE TABLE rota_signup (id serial PRIMARY KEY, shift_id int, volunteer_id int, status varchar(12) CHECK (status IN ('confirmed','waitlisted','attended','dropped_out')), hours_logged numeric, created timestamptz);
CREATE TABLE rota_expenseclaim (id serial PRIMARY KEY, volunteer_id int, kind varchar(20), amount numeric, claimed_on date, reimbursed_on date);
CREATE TABLE django_session (session_key varchar(40) PRIMARY KEY, session_data text, expire_date timestamptz);
