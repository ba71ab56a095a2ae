CREATE TABLE locations (id bigint PRIMARY KEY, name varchar, city varchar, country_code varchar(2), open_24h boolean, created_at timestamp);
CREATE TABLE chargers (id bigint PRIMARY KEY, location_id bigint, code varchar, vendor varchar, connector varchar, power_kw int, state int, commissioned_on date);
COMMENT ON COLUMN chargers.state IS '0 available, 1 charging, 2 faulted, 3 offline';
COMMENT ON COLUMN chargers.connector IS 'CCS, CHAdeMO, Type2';
CREATE TABLE users (id bigint PRIMARY KEY, name varchar, email varchar, car_model varchar, subscriber boolean, created_at timestamp, deleted_at timestamp);
CREATE TABLE charging_sessions (id bigint PRIMARY KEY, charger_id bigint, user_id bigint, kwh numeric, price_cents int, payment_method varchar CHECK (payment_method IN ('app','rfid','credit_card')), started_at timestamp, stopped_at timestamp);
CREATE TABLE faults (id bigint PRIMARY KEY, charger_id bigint, error_code varchar, created_at timestamp, cleared_at timestamp);
CREATE TABLE refunds (id bigint PRIMARY KEY, charging_session_id bigint, amount_cents int, reason varchar, created_at timestamp);
