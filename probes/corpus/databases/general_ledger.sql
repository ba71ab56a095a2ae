CREATE SCHEMA gl;
CREATE TABLE gl.accounts (account_code text PRIMARY KEY, account_name text, account_type text CHECK (account_type IN ('asset','liability','equity','revenue','expense')), parent_code text REFERENCES gl.accounts, is_active boolean);
CREATE TABLE gl.cost_centers (id int PRIMARY KEY, name text, manager text);
CREATE TABLE gl.journals (id bigint PRIMARY KEY, journal_no text, entry_date date, source text CHECK (source IN ('manual','payroll','ap','ar','bank')), memo text, prepared_by text, approved_by text, created_at timestamptz, posted_at timestamptz, is_reversal boolean);
CREATE TABLE gl.journal_lines (id bigint PRIMARY KEY, journal_id bigint REFERENCES gl.journals, account_code text REFERENCES gl.accounts, cost_center_id int REFERENCES gl.cost_centers, debit numeric NOT NULL DEFAULT 0, credit numeric NOT NULL DEFAULT 0);
CREATE TABLE gl.periods (id int PRIMARY KEY, label text, starts_on date, ends_on date, closed_on date);
