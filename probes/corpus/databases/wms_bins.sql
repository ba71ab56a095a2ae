CREATE TABLE warehouses (warehouse_id int PRIMARY KEY, warehouse_name text, city text, sq_metres int);
CREATE TABLE bins (bin_id int PRIMARY KEY, warehouse_id int, bin_code text, zone text CHECK (zone IN ('AMBIENT','CHILLED','FROZEN','QUARANTINE')), max_kg numeric, blocked boolean);
CREATE TABLE items (item_id int PRIMARY KEY, sku text, item_name text, category text, unit_kg numeric, unit_cost_cents int, reorder_level int, fragile boolean);
CREATE TABLE stock (stock_id bigint PRIMARY KEY, item_id int, bin_id int, lot_no text, qty_on_hand int, qty_reserved int, received_on date, best_before date);
CREATE TABLE pickers (picker_id int PRIMARY KEY, picker_name text, agency_temp boolean, forklift_licensed boolean);
CREATE TABLE picks (pick_id bigint PRIMARY KEY, order_ref text, item_id int, picker_id int, qty_requested int, qty_picked int, started_at timestamp, finished_at timestamp);
CREATE TABLE cycle_counts (count_id int PRIMARY KEY, bin_id int, counted_on date, expected_qty int, counted_qty int);
