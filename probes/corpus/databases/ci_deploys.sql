CREATE SCHEMA ci; CREATE SCHEMA cd;
CREATE TABLE public.repos (id int PRIMARY KEY, name text, language text, owner_team text, private boolean);
CREATE TABLE public.engineers (id int PRIMARY KEY, login text, is_bot boolean);
CREATE TABLE ci.runners (id int PRIMARY KEY, name text, os text CHECK (os IN ('linux','macos','windows')), vcpus int, cost_per_minute numeric);
CREATE TABLE ci.runs (id bigint PRIMARY KEY, repo_id int REFERENCES public.repos, author_id int REFERENCES public.engineers, runner_id int REFERENCES ci.runners, branch text, sha text, result text CHECK (result IN ('SUCCESS','FAILURE','CANCELED','TIMED_OUT')), minutes numeric, coverage numeric, queued_at timestamptz, started_at timestamptz);
COMMENT ON TABLE ci.runs IS 'builds';
CREATE TABLE ci.artifacts (id bigint PRIMARY KEY, run_id bigint REFERENCES ci.runs, path text, size_mb numeric, expires_at timestamptz);
CREATE TABLE cd.runs (id bigint PRIMARY KEY, repo_id int REFERENCES public.repos, deployer_id int REFERENCES public.engineers, approver_id int REFERENCES public.engineers, env text CHECK (env IN ('dev','staging','production')), version text, rolled_back boolean, deployed_at timestamptz);
COMMENT ON TABLE cd.runs IS 'deployments';
