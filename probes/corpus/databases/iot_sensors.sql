CREATE TABLE sites (id int PRIMARY KEY, name text, region text);
CREATE TABLE gateways (id int PRIMARY KEY, site_id int, hostname text, online boolean, backhaul text CHECK (backhaul IN ('ethernet','lte','wifi')));
CREATE TABLE devices (id int PRIMARY KEY, gateway_id int, serial text, model text, firmware text, battery_pct int, meta jsonb, installed_at timestamptz, last_seen_at timestamptz);
COMMENT ON COLUMN devices.meta IS 'keys: room, floor, installer';
CREATE TABLE readings (id bigint PRIMARY KEY, device_id int, ts timestamptz, temp_c numeric, humidity numeric, co2_ppm int, rssi int);
CREATE TABLE alerts (id bigint PRIMARY KEY, device_id int, rule text, severity text CHECK (severity IN ('info','warning','critical')), raised_at timestamptz, acked_at timestamptz);
