CREATE SCHEMA acad; CREATE SCHEMA bursar;
CREATE TABLE acad.departments (dept_id int PRIMARY KEY, dept_name text, college text);
CREATE TABLE acad.faculty (faculty_id int PRIMARY KEY, name text, dept_id int REFERENCES acad.departments, tenured boolean, salary numeric);
CREATE TABLE acad.students (student_id int PRIMARY KEY, name text, major_dept_id int REFERENCES acad.departments, advisor_id int REFERENCES acad.faculty, gpa numeric, home_country text, matriculated_on date, graduated_on date);
CREATE TABLE acad.courses (course_code text PRIMARY KEY, title text, dept_id int REFERENCES acad.departments, credits int, prerequisite_code text REFERENCES acad.courses);
CREATE TABLE acad.sections (section_id int PRIMARY KEY, course_code text REFERENCES acad.courses, faculty_id int REFERENCES acad.faculty, term text, capacity int, room text);
COMMENT ON COLUMN acad.sections.term IS 'e.g. Fall 2025';
CREATE TABLE acad.enrollments (student_id int REFERENCES acad.students, section_id int REFERENCES acad.sections, grade text, enrolled_on date, withdrawn boolean);
CREATE TABLE bursar.charges (charge_id int PRIMARY KEY, student_id int REFERENCES acad.students, kind text CHECK (kind IN ('tuition','housing','lab_fee','late_fee')), amount numeric, due_on date, paid_on date);
