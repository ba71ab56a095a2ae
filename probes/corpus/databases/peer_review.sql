CREATE TABLE journals (journal_id int PRIMARY KEY, journal_title text, field text, apc_usd numeric, launched int);
COMMENT ON COLUMN journals.apc_usd IS 'article processing charge';
CREATE TABLE scholars (scholar_id int PRIMARY KEY, full_name text, institution text, country text, expertise text[], unavailable_until date);
CREATE TABLE manuscripts (ms_no text PRIMARY KEY, journal_id int, author_id int, editor_id int, title text, article_type text CHECK (article_type IN ('research','review','letter')), stage text CHECK (stage IN ('with_editor','in_review','in_revision','accepted','rejected','desk_rejected')), similarity_pct int, fee_waived boolean, submitted date, decided date);
COMMENT ON COLUMN manuscripts.author_id IS 'corresponding author, in scholars';
COMMENT ON COLUMN manuscripts.editor_id IS 'handling editor, in scholars';
CREATE TABLE referee_reports (report_id int PRIMARY KEY, ms_no text, scholar_id int, round int, invited date, due date, returned date, recommendation text CHECK (recommendation IN ('accept','minor_revision','major_revision','reject')), word_count int);
CREATE TABLE retractions (ms_no text, retracted date, grounds text);
CREATE VIEW overdue_reports AS SELECT report_id, ms_no, scholar_id, current_date - due AS days_overdue FROM referee_reports WHERE returned IS NULL AND due < current_date;
