CREATE TABLE patients (id int PRIMARY KEY, mrn text, first_name text, last_name text, date_of_birth date, sex text CHECK (sex IN ('F','M')), city text, blood_type text);
CREATE TABLE wards (id int PRIMARY KEY, name text, floor int, bed_count int);
CREATE TABLE physicians (id int PRIMARY KEY, full_name text, specialty text, hired_on date, is_locum boolean);
CREATE TABLE admissions (id int PRIMARY KEY, patient_id int REFERENCES patients, ward_id int REFERENCES wards, physician_id int REFERENCES physicians, admission_type text CHECK (admission_type IN ('emergency','elective','transfer')), diagnosis text, admitted_at timestamptz, discharged_at timestamptz);
CREATE TABLE procedures (id int PRIMARY KEY, admission_id int REFERENCES admissions, name text, performed_on date, duration_minutes int, cost numeric);
