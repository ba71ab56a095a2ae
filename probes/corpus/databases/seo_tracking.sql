CREATE TABLE seo_site (id serial PRIMARY KEY, domain varchar(200), client_name varchar(100), is_active boolean);
CREATE TABLE seo_page (id serial PRIMARY KEY, site_id int, path varchar(400), title varchar(200), meta_description text, word_count int, http_status int, noindex boolean, published date, last_crawled timestamptz);
CREATE TABLE seo_keyword (id serial PRIMARY KEY, phrase varchar(200), monthly_volume int, difficulty int, cpc numeric, intent varchar(20));
CREATE TABLE seo_ranking (id serial PRIMARY KEY, keyword_id int, page_id int, checked_on date, position int);
CREATE TABLE seo_backlink (id serial PRIMARY KEY, page_id int, source_domain varchar(200), anchor_text varchar(200), authority int, nofollow boolean, found_on date, lost_on date);
CREATE TABLE seo_traffic (page_id int, day date, impressions int, clicks int);
COMMENT ON COLUMN seo_keyword.intent IS 'informational, commercial, transactional, navigational';
COMMENT ON COLUMN seo_ranking.position IS '1 is best';
