CREATE TABLE clients (id int PRIMARY KEY, company text, country text, payment_verified boolean, created_at timestamp);
CREATE TABLE freelancers (id int PRIMARY KEY, name text, headline text, country text, hourly_rate numeric, available boolean, created_at timestamp);
CREATE TABLE skills (id int PRIMARY KEY, name text);
CREATE TABLE freelancers_skills (freelancer_id int REFERENCES freelancers, skill_id int REFERENCES skills, years int);
CREATE TABLE jobs (id int PRIMARY KEY, client_id int REFERENCES clients, title text, pricing text CHECK (pricing IN ('fixed','hourly')), budget numeric, status text CHECK (status IN ('open','in_progress','done','withdrawn')), posted_on date);
CREATE TABLE proposals (id int PRIMARY KEY, job_id int REFERENCES jobs, freelancer_id int REFERENCES freelancers, bid numeric, shortlisted boolean, sent_on date);
CREATE TABLE contracts (id int PRIMARY KEY, job_id int REFERENCES jobs, freelancer_id int REFERENCES freelancers, amount_paid numeric, service_fee numeric, started_on date, ended_on date, rating int);
