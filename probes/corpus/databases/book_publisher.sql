CREATE TABLE imprint (imprint_id int PRIMARY KEY, imprint_name text);
CREATE TABLE writer (writer_id int PRIMARY KEY, legal_name text, pen_name text, agency text, country text);
CREATE TABLE work (work_id int PRIMARY KEY, title text, writer_id int REFERENCES writer, imprint_id int REFERENCES imprint, genre text, advance numeric, royalty_rate numeric, manuscript_due date, manuscript_received date);
CREATE TABLE edition (isbn text PRIMARY KEY, work_id int REFERENCES work, format text CHECK (format IN ('hardback','paperback','ebook','audio')), pub_date date, rrp numeric, in_print boolean);
CREATE TABLE print_run (run_id int PRIMARY KEY, isbn text REFERENCES edition, printer text, copies int, unit_cost numeric, ordered_on date);
CREATE TABLE sale (sale_id bigint PRIMARY KEY, isbn text REFERENCES edition, retailer text, territory text, sale_date date, units int, net_receipts numeric);
CREATE TABLE submission (submission_id int PRIMARY KEY, working_title text, genre text, agented boolean, received_on date, decision text CHECK (decision IN ('under_review','rejected','offer_made')));
