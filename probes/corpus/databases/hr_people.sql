CREATE TABLE offices (id int PRIMARY KEY, city text, country text, desk_capacity int);
CREATE TABLE departments (id int PRIMARY KEY, name text, annual_budget numeric);
CREATE TABLE employees (id int PRIMARY KEY, first_name text, last_name text, email text, job_title text, department_id int REFERENCES departments, office_id int REFERENCES offices, manager_id int REFERENCES employees, salary numeric, remote boolean, hired_on date, left_on date);
CREATE TABLE leave_requests (id int PRIMARY KEY, employee_id int REFERENCES employees, leave_type text CHECK (leave_type IN ('vacation','sick','parental','unpaid')), status text CHECK (status IN ('pending','approved','rejected')), starts_on date, days numeric);
CREATE TABLE reviews (id int PRIMARY KEY, employee_id int REFERENCES employees, rating int, comments text, reviewed_on date);
