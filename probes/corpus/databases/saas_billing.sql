CREATE TYPE sub_status AS ENUM ('trialing','active','past_due','canceled');
CREATE TABLE accounts (id uuid PRIMARY KEY, company_name text, billing_email text, country text, tax_exempt boolean, created_at timestamptz);
CREATE TABLE plans (id int PRIMARY KEY, name text, billing_interval text CHECK (billing_interval IN ('month','year')), price_per_seat numeric, is_legacy boolean);
CREATE TABLE subscriptions (id uuid PRIMARY KEY, account_id uuid REFERENCES accounts, plan_id int REFERENCES plans, status sub_status, seats int, mrr numeric, started_on date, trial_ends_on date, renews_on date, canceled_on date, cancel_reason text);
CREATE TABLE invoices (id uuid PRIMARY KEY, account_id uuid REFERENCES accounts, number text, subtotal numeric, tax numeric, total numeric, issued_on date, due_on date, paid_on date);
CREATE TABLE credit_notes (id uuid PRIMARY KEY, invoice_id uuid REFERENCES invoices, amount numeric, memo text, issued_on date);
