CREATE TABLE workspace (id uuid PRIMARY KEY, name text, plan text CHECK (plan IN ('FREE','TEAM','BUSINESS')), seats int, trial_ends_at timestamptz, inserted_at timestamptz);
CREATE TABLE member (id uuid PRIMARY KEY, workspace_id uuid, handle text, email text, role text CHECK (role IN ('OWNER','ADMIN','EDITOR','VIEWER')), last_active_at timestamptz);
CREATE TABLE board (id uuid PRIMARY KEY, workspace_id uuid, title text, is_public boolean, inserted_at timestamptz);
CREATE TABLE lane (id uuid PRIMARY KEY, board_id uuid, title text, position int, wip_limit int);
CREATE TABLE card (id uuid PRIMARY KEY, lane_id uuid, title text, labels text[], blocked boolean, custom jsonb, due_date date, inserted_at timestamptz, completed_at timestamptz, deleted_at timestamptz);
COMMENT ON COLUMN card.custom IS 'keys: effort (number), customer, quarter';
CREATE TABLE card_assignee (card_id uuid, member_id uuid, PRIMARY KEY (card_id, member_id));
CREATE TABLE checklist_item (id uuid PRIMARY KEY, card_id uuid, body text, checked boolean);
