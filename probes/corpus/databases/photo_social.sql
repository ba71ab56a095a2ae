CREATE TABLE accounts (id uuid PRIMARY KEY, handle text, bio text, country_code char(2), verified boolean, private boolean, inserted_at timestamptz, suspended_at timestamptz);
CREATE TABLE follows (follower_id uuid REFERENCES accounts, followee_id uuid REFERENCES accounts, inserted_at timestamptz);
CREATE TABLE posts (id bigint PRIMARY KEY, account_id uuid REFERENCES accounts, media_type text CHECK (media_type IN ('photo','video','carousel')), caption text, hashtags text[], view_count int, inserted_at timestamptz, deleted_at timestamptz);
CREATE TABLE likes (account_id uuid REFERENCES accounts, post_id bigint REFERENCES posts, inserted_at timestamptz);
CREATE TABLE direct_messages (id bigint PRIMARY KEY, sender_id uuid REFERENCES accounts, recipient_id uuid REFERENCES accounts, sent_at timestamptz, read_at timestamptz);
CREATE TABLE reports (id bigint PRIMARY KEY, post_id bigint REFERENCES posts, reporter_id uuid REFERENCES accounts, reason text CHECK (reason IN ('spam','harassment','nudity','copyright')), inserted_at timestamptz, resolved_at timestamptz);
