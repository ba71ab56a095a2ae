CREATE TABLE lending_borrower (id serial PRIMARY KEY, first_name varchar(60), last_name varchar(60), state varchar(2), credit_score int, annual_income numeric, is_homeowner boolean, employer varchar(100));
CREATE TABLE lending_application (id serial PRIMARY KEY, borrower_id int, requested_amount numeric, purpose varchar(30), decision smallint, decline_reason varchar(100), submitted timestamptz, decided timestamptz);
CREATE TABLE lending_loan (id serial PRIMARY KEY, borrower_id int, application_id int, principal numeric, outstanding numeric, apr numeric, term_months int, grade char(1), status varchar(20), funded_date date);
CREATE TABLE lending_installment (id serial PRIMARY KEY, loan_id int, sequence int, due_date date, amount_due numeric, late_fee numeric, paid_date date);
CREATE TABLE django_migrations (id serial PRIMARY KEY, app varchar(255), name varchar(255), applied timestamptz);
COMMENT ON COLUMN lending_application.decision IS '0 pending, 1 approved, 2 declined';
COMMENT ON COLUMN lending_application.purpose IS 'debt_consolidation, home_improvement, medical, auto, other';
COMMENT ON COLUMN lending_loan.status IS 'current, delinquent, paid_off, charged_off';
COMMENT ON COLUMN lending_loan.apr IS 'percent';
