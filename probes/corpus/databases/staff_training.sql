CREATE TABLE learners (learner_id int PRIMARY KEY, display_name text, business_unit text, job_level int, line_manager_id int REFERENCES learners, start_date date);
CREATE TABLE providers (provider_id int PRIMARY KEY, provider_name text, in_house boolean);
CREATE TABLE courses (course_id int PRIMARY KEY, title text, provider_id int REFERENCES providers, format text CHECK (format IN ('e-learning','classroom','webinar')), mandatory boolean, duration_hours numeric, price numeric, pass_mark int);
CREATE TABLE course_prerequisites (course_id int REFERENCES courses, required_course_id int REFERENCES courses, PRIMARY KEY (course_id, required_course_id));
CREATE TABLE assignments (assignment_id int PRIMARY KEY, learner_id int REFERENCES learners, course_id int REFERENCES courses, progress text CHECK (progress IN ('not_started','in_progress','completed')), assigned_on date, due_on date, completed_on date, score int, feedback_stars int);
CREATE TABLE certificates (certificate_id int PRIMARY KEY, learner_id int REFERENCES learners, qualification text, issued_on date, valid_until date);
