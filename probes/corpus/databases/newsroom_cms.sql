CREATE SCHEMA cms; CREATE SCHEMA paywall; CREATE SCHEMA stats;
CREATE TABLE cms.users (id int PRIMARY KEY, byline text, desk text, is_freelance boolean);
COMMENT ON TABLE cms.users IS 'journalists and editors';
CREATE TABLE cms.articles (id int PRIMARY KEY, headline text, section text, author_id int REFERENCES cms.users, editor_id int REFERENCES cms.users, word_count int, tags text[], premium boolean, created_at timestamptz, published_at timestamptz);
CREATE TABLE cms.corrections (id int PRIMARY KEY, article_id int REFERENCES cms.articles, note text, issued_on date);
CREATE TABLE paywall.users (id int PRIMARY KEY, email text, country text, plan text CHECK (plan IN ('free','digital','print_bundle')), registered_on date);
COMMENT ON TABLE paywall.users IS 'readers';
CREATE TABLE paywall.comments (id int PRIMARY KEY, article_id int REFERENCES cms.articles, user_id int REFERENCES paywall.users, body text, flagged boolean, posted_at timestamptz);
CREATE TABLE stats.article_daily (article_id int REFERENCES cms.articles, day date, pageviews int, shares int, conversions int);
