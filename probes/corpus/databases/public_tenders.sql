CREATE TABLE authorities (authority_id int PRIMARY KEY, name text, level text CHECK (level IN ('national','regional','municipal')), region text);
CREATE TABLE bidders (bidder_id int PRIMARY KEY, legal_name text, registration_no text, country text, is_sme boolean, debarred_until date);
CREATE TABLE tenders (tender_id int PRIMARY KEY, authority_id int REFERENCES authorities, notice_ref text, title text, sector text, procedure text CHECK (procedure IN ('open','restricted','direct_award')), estimated_value numeric, published_on date, deadline date, cancelled boolean);
CREATE TABLE bids (bid_id int PRIMARY KEY, tender_id int REFERENCES tenders, bidder_id int REFERENCES bidders, price numeric, quality_score numeric, price_score numeric, compliant boolean, submitted_on date);
CREATE TABLE awards (award_id int PRIMARY KEY, tender_id int REFERENCES tenders, bidder_id int REFERENCES bidders, contract_value numeric, awarded_on date, contract_end date);
CREATE TABLE clarifications (id int PRIMARY KEY, tender_id int REFERENCES tenders, question text, asked_on date, answered_on date);
