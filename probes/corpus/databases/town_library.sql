CREATE TABLE catalog_author (id int PRIMARY KEY, name varchar(200), nationality varchar(60));
CREATE TABLE catalog_book (id int PRIMARY KEY, title varchar(300), author_id int, isbn varchar(13), published_year int, language varchar(30), subjects text[], page_count int);
CREATE TABLE catalog_branch (id int PRIMARY KEY, name varchar(80), opened_on date);
CREATE TABLE catalog_copy (id int PRIMARY KEY, book_id int, branch_id int, barcode varchar(20), condition varchar(10) CHECK (condition IN ('new','good','worn','damaged')), purchase_price numeric);
CREATE TABLE circulation_patron (id int PRIMARY KEY, first_name varchar(80), last_name varchar(80), email varchar(200), card_type varchar(10) CHECK (card_type IN ('adult','child','senior')), date_joined date, is_blocked boolean);
CREATE TABLE circulation_loan (id int PRIMARY KEY, copy_id int, patron_id int, borrowed_on date, due_on date, returned_on date, renewals int, fine numeric);
CREATE TABLE circulation_hold (id int PRIMARY KEY, book_id int, patron_id int, placed_on date, fulfilled_on date);
CREATE TABLE django_migrations (id int PRIMARY KEY, app varchar(255), name varchar(255), applied timestamptz);
