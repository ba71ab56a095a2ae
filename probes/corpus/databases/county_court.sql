CREATE SCHEMA docket; CREATE SCHEMA finance; CREATE SCHEMA jury;
CREATE TYPE docket.case_kind AS ENUM ('civil','criminal','family','small_claims','traffic');
CREATE TABLE docket.judge (judge_id int PRIMARY KEY, name text, courtroom text, appointed date, senior boolean);
CREATE TABLE docket.court_case (case_no text PRIMARY KEY, caption text, kind docket.case_kind, judge_id int REFERENCES docket.judge, filed_on date, disposed_on date, disposition text CHECK (disposition IN ('dismissed','settled','judgment','guilty_plea','acquitted')), sealed boolean, amount_in_dispute numeric);
CREATE TABLE docket.attorney (bar_no text PRIMARY KEY, name text, firm text, public_defender boolean);
CREATE TABLE docket.party (party_id int PRIMARY KEY, case_no text REFERENCES docket.court_case, name text, side text CHECK (side IN ('plaintiff','defendant')), bar_no text REFERENCES docket.attorney, interpreter_language text);
CREATE TABLE docket.hearing (hearing_id int PRIMARY KEY, case_no text REFERENCES docket.court_case, purpose text, set_for timestamp, continued boolean, minutes int);
CREATE TABLE finance.fine (fine_id int PRIMARY KEY, party_id int REFERENCES docket.party, assessed numeric, collected numeric, due_on date);
CREATE TABLE jury.summons (summons_id int PRIMARY KEY, juror_name text, report_on date, response text CHECK (response IN ('served','excused','deferred','no_reply')), mileage numeric);
