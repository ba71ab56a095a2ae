CREATE TABLE support_product (id int PRIMARY KEY, name varchar(120), line varchar(60), warranty_months int, discontinued boolean);
CREATE TABLE support_customer (id int PRIMARY KEY, full_name varchar(120), email varchar(254), country varchar(60), is_reseller boolean);
CREATE TABLE support_registration (id int PRIMARY KEY, customer_id int, product_id int, serial varchar(40), purchase_date date, retailer varchar(80));
CREATE TABLE support_technician (id int PRIMARY KEY, name varchar(120), service_centre varchar(60));
CREATE TABLE support_rma (id int PRIMARY KEY, registration_id int, technician_id int, symptom text, stage varchar(20) CHECK (stage IN ('awaiting_unit','diagnosing','waiting_for_parts','shipped_back')), resolution varchar(20) CHECK (resolution IN ('repaired','replaced','refunded','no_fault_found')), in_warranty boolean, parts_cost numeric(8,2), labour_cost numeric(8,2), nps int, opened date, received date, shipped date);
CREATE TABLE support_chat (id int PRIMARY KEY, customer_id int, topic varchar(60), handled_by_bot boolean, started timestamptz, ended timestamptz);
