CREATE TYPE gift_method AS ENUM ('card','cheque','bank_transfer','cash');
CREATE TABLE supporters (id uuid PRIMARY KEY, display_name text, email text, kind text CHECK (kind IN ('individual','company','foundation')), country text, preferences jsonb, referred_by uuid REFERENCES supporters, created_at timestamptz);
COMMENT ON COLUMN supporters.preferences IS 'keys: newsletter (boolean), contact_by (post, email, phone)';
CREATE TABLE funds (id uuid PRIMARY KEY, name text, restricted boolean);
CREATE TABLE appeals (id uuid PRIMARY KEY, title text, target_amount numeric, cost numeric, launched_on date, ended_on date);
CREATE TABLE gifts (id uuid PRIMARY KEY, supporter_id uuid REFERENCES supporters, appeal_id uuid REFERENCES appeals, fund_id uuid REFERENCES funds, amount numeric, method gift_method, is_recurring boolean, received_on date, thanked_on date);
CREATE TABLE pledges (id uuid PRIMARY KEY, supporter_id uuid REFERENCES supporters, amount numeric, due_on date, state text CHECK (state IN ('promised','fulfilled','written_off')));
