CREATE TABLE billing_lines (line_id bigint PRIMARY KEY, usage_date date, provider text CHECK (provider IN ('aws','gcp','azure')), account_name text, service text, region text, resource_id text, instance_type text, pricing_model text CHECK (pricing_model IN ('OnDemand','Reserved','Spot')), usage_amount numeric, usage_unit text, list_cost numeric, billed_cost numeric, team text, environment text, labels jsonb, is_marketplace boolean, avg_cpu_pct numeric);
COMMENT ON COLUMN billing_lines.labels IS 'keys: app, owner, ticket';
COMMENT ON COLUMN billing_lines.environment IS 'prod, staging, dev';
CREATE TABLE team_budgets (team text PRIMARY KEY, director text, monthly_budget numeric, alert_email text);
