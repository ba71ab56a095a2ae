CREATE TABLE venues (id int PRIMARY KEY, name text, city text, capacity int, outdoor boolean);
CREATE TABLE performers (id int PRIMARY KEY, name text, genre text);
CREATE TABLE events (id int PRIMARY KEY, venue_id int, title text, starts_at timestamptz, status text CHECK (status IN ('on_sale','sold_out','postponed','cancelled','finished')), min_age int);
CREATE TABLE event_performers (event_id int, performer_id int, is_headliner boolean, fee_cents bigint);
CREATE TABLE buyers (id int PRIMARY KEY, name text, email text, postcode text);
CREATE TABLE tickets (id int PRIMARY KEY, event_id int, buyer_id int, tier text CHECK (tier IN ('GA','VIP','EARLY_BIRD')), price_cents int, purchased_at timestamptz, scanned_at timestamptz, refunded boolean, utm jsonb);
COMMENT ON COLUMN tickets.utm IS 'keys: source, campaign';
