CREATE TABLE dim_store (store_key int PRIMARY KEY, store_name text, region text, store_format text, floor_sqm int, opened_date date, has_pharmacy boolean);
CREATE TABLE dim_item (item_key int PRIMARY KEY, upc text, item_desc text, department text, brand text, is_private_label boolean, is_organic boolean, shelf_life_days int);
CREATE TABLE dim_date (date_key int PRIMARY KEY, full_date date, day_name text, fiscal_year int, fiscal_week int, is_holiday boolean);
CREATE TABLE dim_promo (promo_key int PRIMARY KEY, promo_name text, mechanic text, start_date date, end_date date);
CREATE TABLE fact_sales (basket_id bigint, date_key int REFERENCES dim_date, store_key int REFERENCES dim_store, item_key int REFERENCES dim_item, promo_key int REFERENCES dim_promo, units int, sales_amt numeric, cost_amt numeric, discount_amt numeric);
CREATE TABLE fact_waste (date_key int REFERENCES dim_date, store_key int REFERENCES dim_store, item_key int REFERENCES dim_item, reason text CHECK (reason IN ('Expired','Damaged','Theft')), units int, waste_cost numeric);
