CREATE TABLE owners (id bigint PRIMARY KEY, name varchar, email varchar, created_at timestamp);
CREATE TABLE buildings (id bigint PRIMARY KEY, owner_id bigint, name varchar, city varchar, year_built int, has_elevator boolean);
CREATE TABLE units (id bigint PRIMARY KEY, building_id bigint, label varchar, bedrooms int, sqft int, furnished boolean, asking_rent_cents int);
CREATE TABLE tenants (id bigint PRIMARY KEY, full_name varchar, phone varchar, employer varchar, deleted_at timestamp);
CREATE TABLE leases (id bigint PRIMARY KEY, unit_id bigint, tenant_id bigint, starts_on date, ends_on date, rent_cents int, deposit_cents int, aasm_state varchar CHECK (aasm_state IN ('draft','active','ended','evicted')));
COMMENT ON COLUMN leases.rent_cents IS 'monthly';
CREATE TABLE rent_payments (id bigint PRIMARY KEY, lease_id bigint, amount_cents int, due_on date, paid_on date);
CREATE TABLE work_orders (id bigint PRIMARY KEY, unit_id bigint, summary text, urgency int, cost_cents int, created_at timestamp, completed_at timestamp);
COMMENT ON COLUMN work_orders.urgency IS '0 routine, 1 urgent, 2 emergency';
