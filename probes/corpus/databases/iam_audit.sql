CREATE SCHEMA idp; CREATE SCHEMA audit;
CREATE TABLE idp.accounts (id uuid PRIMARY KEY, username text, department text, account_type text CHECK (account_type IN ('human','service','guest')), mfa_enabled boolean, locked boolean, password_changed_at timestamptz, created_at timestamptz);
CREATE TABLE idp.apps (id uuid PRIMARY KEY, name text, protocol text CHECK (protocol IN ('SAML','OIDC')), sox_scope boolean);
CREATE TABLE idp.roles (id uuid PRIMARY KEY, app_id uuid REFERENCES idp.apps, name text, privileged boolean);
CREATE TABLE idp.grants (account_id uuid REFERENCES idp.accounts, role_id uuid REFERENCES idp.roles, granted_by uuid REFERENCES idp.accounts, granted_at timestamptz, expires_at timestamptz, PRIMARY KEY (account_id, role_id));
CREATE TABLE idp.api_keys (id uuid PRIMARY KEY, account_id uuid REFERENCES idp.accounts, label text, scopes text[], created_at timestamptz, last_used_at timestamptz, revoked_at timestamptz);
CREATE TABLE audit.logins (id bigint PRIMARY KEY, account_id uuid REFERENCES idp.accounts, app_id uuid REFERENCES idp.apps, occurred_at timestamptz, success boolean, source_ip inet, risk_score int, context jsonb);
COMMENT ON COLUMN audit.logins.context IS 'keys: country, browser, os';
