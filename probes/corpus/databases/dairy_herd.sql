CREATE TABLE paddock (id int PRIMARY KEY, name text, hectares numeric, has_trough boolean);
CREATE TABLE cow (id int PRIMARY KEY, ear_tag text, breed text, born date, dam_id int REFERENCES cow, paddock_id int REFERENCES paddock, stage text CHECK (stage IN ('calf','heifer','milking','dry')), weight_kg numeric, sold_on date, sale_price numeric);
COMMENT ON COLUMN cow.dam_id IS 'mother';
CREATE TABLE milking (id bigint PRIMARY KEY, cow_id int REFERENCES cow, milked_on date, session text CHECK (session IN ('AM','PM')), litres numeric, fat_pct numeric, protein_pct numeric, scc int);
COMMENT ON COLUMN milking.scc IS 'somatic cell count';
CREATE TABLE insemination (id int PRIMARY KEY, cow_id int REFERENCES cow, bull_name text, served_on date, conceived boolean, due_on date);
CREATE TABLE feed_delivery (id int PRIMARY KEY, supplier text, feed text, tonnes numeric, price_per_tonne numeric, delivered_on date);
