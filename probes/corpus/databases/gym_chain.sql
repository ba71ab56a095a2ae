CREATE TABLE clubs (club_id int PRIMARY KEY, club_name text, town text, has_pool boolean);
CREATE TABLE plans (plan_id int PRIMARY KEY, plan_name text, monthly_fee numeric, min_term_months int);
CREATE TABLE members (member_id int PRIMARY KEY, forename text, surname text, home_club_id int REFERENCES clubs, plan_id int REFERENCES plans, joined_on date, cancelled_on date, cancel_reason text, is_student boolean);
CREATE TABLE instructors (instructor_id int PRIMARY KEY, name text, certified_until date, pay_per_class numeric);
CREATE TABLE classes (class_id int PRIMARY KEY, activity text, club_id int REFERENCES clubs, instructor_id int REFERENCES instructors, starts_at timestamp, spaces int);
CREATE TABLE class_bookings (class_id int REFERENCES classes, member_id int REFERENCES members, outcome text CHECK (outcome IN ('booked','attended','no_show','late_cancel')));
CREATE TABLE visits (visit_id bigint PRIMARY KEY, member_id int REFERENCES members, club_id int REFERENCES clubs, checked_in timestamp, checked_out timestamp);
