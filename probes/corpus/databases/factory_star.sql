CREATE TABLE dim_plant (plant_key int PRIMARY KEY, plant_name text, country text);
CREATE TABLE dim_line (line_key int PRIMARY KEY, plant_key int REFERENCES dim_plant, line_name text, is_automated boolean, rated_units_per_hour int);
CREATE TABLE dim_product (product_key int PRIMARY KEY, sku text, product_name text, family text, std_unit_cost numeric);
CREATE TABLE dim_reason (reason_key int PRIMARY KEY, reason_name text, is_planned boolean);
CREATE TABLE fact_production (production_key bigint PRIMARY KEY, prod_date date, shift text CHECK (shift IN ('Day','Evening','Night')), line_key int REFERENCES dim_line, product_key int REFERENCES dim_product, target_units int, good_units int, scrap_units int, run_hours numeric, energy_kwh numeric);
CREATE TABLE fact_downtime (downtime_key bigint PRIMARY KEY, event_date date, line_key int REFERENCES dim_line, reason_key int REFERENCES dim_reason, minutes int, operator_note text);
