CREATE TABLE subscriber (subscriber_id int PRIMARY KEY, email_address text, given_name text, locale text, source text, double_opt_in boolean, subscribed_at timestamp, unsubscribed_at timestamp);
CREATE TABLE mailing_list (list_id int PRIMARY KEY, list_name text, is_public boolean, created_on date);
CREATE TABLE list_member (list_id int REFERENCES mailing_list, subscriber_id int REFERENCES subscriber, added_on date, PRIMARY KEY (list_id, subscriber_id));
CREATE TABLE mailing (mailing_id int PRIMARY KEY, list_id int REFERENCES mailing_list, subject text, author text, mailing_type text CHECK (mailing_type IN ('newsletter','promo','re-engagement')), scheduled_for timestamp, sent_at timestamp);
CREATE TABLE delivery (delivery_id bigint PRIMARY KEY, mailing_id int REFERENCES mailing, subscriber_id int REFERENCES subscriber, bounce_type text CHECK (bounce_type IN ('hard','soft')), opened_at timestamp, marked_spam boolean);
CREATE TABLE link_click (click_id bigint PRIMARY KEY, delivery_id bigint REFERENCES delivery, url text, clicked_at timestamp);
