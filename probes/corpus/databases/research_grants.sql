CREATE TABLE institutes (inst_code text PRIMARY KEY, name text, campus text);
CREATE TABLE researchers (researcher_id int PRIMARY KEY, given_name text, family_name text, orcid text, career_stage text CHECK (career_stage IN ('phd_student','postdoc','lecturer','professor')), inst_code text REFERENCES institutes, supervisor_id int REFERENCES researchers, h_index int);
CREATE TABLE funders (funder_id int PRIMARY KEY, name text, sector text CHECK (sector IN ('government','charity','industry')), country text);
CREATE TABLE proposals (proposal_id int PRIMARY KEY, title text, pi_id int REFERENCES researchers, funder_id int REFERENCES funders, requested numeric, awarded numeric, outcome text CHECK (outcome IN ('pending','funded','declined')), submitted_on date, decided_on date);
CREATE TABLE papers (doi text PRIMARY KEY, title text, journal text, published_on date, citations int, open_access boolean, proposal_id int REFERENCES proposals);
CREATE TABLE authorships (doi text REFERENCES papers, researcher_id int REFERENCES researchers, position int);
CREATE TABLE expenses (expense_id int PRIMARY KEY, proposal_id int REFERENCES proposals, category text CHECK (category IN ('salaries','equipment','travel','consumables')), amount numeric, spent_on date);
