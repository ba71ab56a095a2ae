CREATE TYPE well_status AS ENUM ('drilling','producing','shut_in','plugged');
CREATE TABLE leases (lease_id int PRIMARY KEY, lease_name text, county text, acreage numeric, royalty_pct numeric, expires date);
CREATE TABLE pumpers (pumper_id int PRIMARY KEY, pumper_name text, route text, h2s_certified boolean);
CREATE TABLE wells (well_id int PRIMARY KEY, well_name text, api_no text, lease_id int REFERENCES leases, pumper_id int REFERENCES pumpers, status well_status, formation text, depth_ft int, horizontal boolean, spud_date date, first_prod_date date, drill_cost numeric);
CREATE TABLE daily_volumes (well_id int REFERENCES wells, prod_date date, oil_bbl numeric, gas_mcf numeric, water_bbl numeric, flared_mcf numeric, tubing_psi int, hours_on numeric, PRIMARY KEY (well_id, prod_date));
CREATE TABLE workovers (workover_id int PRIMARY KEY, well_id int REFERENCES wells, rig_company text, reason text, afe_amount numeric, actual_cost numeric, started date, finished date);
COMMENT ON COLUMN workovers.afe_amount IS 'approved budget';
CREATE TABLE run_tickets (ticket_id int PRIMARY KEY, lease_id int REFERENCES leases, purchaser text, barrels numeric, price_per_bbl numeric, hauled_on date);
COMMENT ON TABLE run_tickets IS 'oil sales';
