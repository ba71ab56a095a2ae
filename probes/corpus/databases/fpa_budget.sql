CREATE SCHEMA mart;
CREATE TABLE mart.dim_department (department_sk int PRIMARY KEY, department_name text, division text, budget_owner text);
CREATE TABLE mart.dim_line_item (line_item_sk int PRIMARY KEY, line_item_name text, cost_group text CHECK (cost_group IN ('People','Software','Travel','Facilities','Marketing')), is_discretionary boolean);
CREATE TABLE mart.fct_budget_actual (department_sk int REFERENCES mart.dim_department, line_item_sk int REFERENCES mart.dim_line_item, period_month date, budget_usd numeric, actual_usd numeric, commentary text);
CREATE TABLE mart.fct_headcount (department_sk int REFERENCES mart.dim_department, period_month date, planned_fte numeric, actual_fte numeric, open_roles int);
CREATE TABLE mart.budget_transfers (transfer_id int PRIMARY KEY, from_department_sk int REFERENCES mart.dim_department, to_department_sk int REFERENCES mart.dim_department, amount_usd numeric, reason text, requested_on date, approved_on date);
