CREATE TABLE clinicians (id bigint PRIMARY KEY, name varchar, job_title varchar, accepts_new_patients boolean);
CREATE TABLE patients (id bigint PRIMARY KEY, name varchar, nhs_number varchar, dob date, clinician_id bigint, smoker boolean, preferred_language varchar, created_at timestamp, deleted_at timestamp);
CREATE TABLE appointments (id bigint PRIMARY KEY, patient_id bigint, clinician_id bigint, status smallint, mode smallint, reason text, scheduled_at timestamp, seen_at timestamp, created_at timestamp);
COMMENT ON COLUMN appointments.status IS '0 booked, 1 completed, 2 missed, 3 cancelled';
COMMENT ON COLUMN appointments.mode IS '0 in person, 1 phone, 2 video';
CREATE TABLE vitals (id bigint PRIMARY KEY, patient_id bigint, systolic int, diastolic int, weight_kg numeric, height_m numeric, taken_on date);
CREATE TABLE vaccinations (id bigint PRIMARY KEY, patient_id bigint, vaccine varchar, batch varchar, given_on date);
CREATE TABLE referrals (id bigint PRIMARY KEY, patient_id bigint, clinician_id bigint, specialty varchar, urgent boolean, sent_on date, accepted_on date);
