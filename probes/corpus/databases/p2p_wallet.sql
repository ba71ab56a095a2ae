CREATE TYPE transfer_state AS ENUM ('pending','completed','reversed');
CREATE TABLE users (id uuid PRIMARY KEY, username text UNIQUE, phone text, kyc_level int, balance_cents bigint, frozen boolean, inserted_at timestamptz);
CREATE TABLE transfers (id uuid PRIMARY KEY, sender_id uuid REFERENCES users, recipient_id uuid REFERENCES users, amount_cents bigint, note text, state transfer_state, inserted_at timestamptz);
CREATE TABLE funding_sources (id uuid PRIMARY KEY, user_id uuid REFERENCES users, kind text CHECK (kind IN ('bank','debit_card','credit_card')), institution text, verified_at timestamptz);
CREATE TABLE cashouts (id uuid PRIMARY KEY, user_id uuid REFERENCES users, funding_source_id uuid REFERENCES funding_sources, amount_cents bigint, fee_cents int, instant boolean, requested_at timestamptz, settled_at timestamptz);
CREATE TABLE devices (id uuid PRIMARY KEY, user_id uuid REFERENCES users, platform text CHECK (platform IN ('ios','android')), app_version text, last_seen_at timestamptz);
