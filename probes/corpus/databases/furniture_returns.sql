CREATE TYPE rma_status AS ENUM ('REQUESTED','AWAITING_PICKUP','RECEIVED','REFUNDED','DENIED');
CREATE TABLE shoppers (shopper_id int PRIMARY KEY, name text, email text, postcode text, is_trade boolean);
CREATE TABLE skus (sku text PRIMARY KEY, product_name text, room text, supplier text, flat_pack boolean, retail_price numeric);
CREATE TABLE sold_items (item_id int PRIMARY KEY, order_ref text, shopper_id int REFERENCES shoppers, sku text REFERENCES skus, paid numeric, ordered_on date, delivered_on date);
CREATE TABLE return_reasons (reason_id int PRIMARY KEY, label text, our_fault boolean);
CREATE TABLE rmas (rma_no text PRIMARY KEY, item_id int REFERENCES sold_items, reason_id int REFERENCES return_reasons, status rma_status, shopper_comment text, refund_amount numeric, restocking_fee numeric, pickup_cost numeric, requested_on date, refunded_on date);
CREATE TABLE inspections (inspection_id int PRIMARY KEY, rma_no text REFERENCES rmas, inspector text, grade char(1) CHECK (grade IN ('A','B','C')), outcome text CHECK (outcome IN ('restock','outlet','scrap')), inspected_on date);
