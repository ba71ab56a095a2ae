CREATE SCHEMA mart;
CREATE TABLE mart.d_date (date_key int PRIMARY KEY, full_date date, day_name text, is_weekend boolean, is_holiday boolean);
CREATE TABLE mart.d_title (title_key int PRIMARY KEY, title_name text, content_type text CHECK (content_type IN ('movie','series','documentary')), genre text, release_year int, runtime_min int, is_original boolean, studio text, license_cost_usd numeric, license_end_date date);
CREATE TABLE mart.d_subscriber (subscriber_key int PRIMARY KEY, email text, country text, plan_name text CHECK (plan_name IN ('Basic','Standard','Premium')), monthly_price_usd numeric, signup_date date, churn_date date);
CREATE TABLE mart.d_device (device_key int PRIMARY KEY, device_type text, os text);
CREATE TABLE mart.f_play (play_id bigint PRIMARY KEY, date_key int REFERENCES mart.d_date, title_key int REFERENCES mart.d_title, subscriber_key int REFERENCES mart.d_subscriber, device_key int REFERENCES mart.d_device, minutes_watched numeric, completed boolean, buffer_events int);
