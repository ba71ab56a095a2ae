CREATE TABLE hubs (id int PRIMARY KEY, name text, city text);
CREATE TABLE couriers (id int PRIMARY KEY, hub_id int, name text, vehicle text CHECK (vehicle IN ('van','cargo_bike','scooter')), rating numeric, joined_on date);
CREATE TABLE merchants (id int PRIMARY KEY, name text, vertical text, account_manager text);
CREATE TABLE parcels (id bigint PRIMARY KEY, tracking_code text, merchant_id int, courier_id int, service text CHECK (service IN ('standard','next_day','same_day')), status text CHECK (status IN ('AT_HUB','OUT_FOR_DELIVERY','DELIVERED','RETURNED','LOST')), recipient jsonb, weight_g int, fee_cents int, signature_required boolean, created_at timestamptz, promised_by timestamptz, delivered_at timestamptz);
COMMENT ON COLUMN parcels.recipient IS 'keys: name, postcode, city, phone';
CREATE TABLE failed_attempts (id bigint PRIMARY KEY, parcel_id bigint, reason text CHECK (reason IN ('nobody_home','bad_address','refused')), attempted_at timestamptz);
CREATE TABLE tips (id bigint PRIMARY KEY, courier_id int, amount_cents int, created_at timestamptz);
