CREATE TABLE users (id bigint PRIMARY KEY, email varchar, first_name varchar, last_name varchar, country varchar, accepts_marketing boolean, created_at timestamp, deleted_at timestamp);
CREATE TABLE brands (id bigint PRIMARY KEY, name varchar, origin_country varchar, created_at timestamp);
CREATE TABLE products (id bigint PRIMARY KEY, brand_id bigint, title varchar, category varchar, color varchar, price_cents int, stock_count int, created_at timestamp);
CREATE TABLE orders (id bigint PRIMARY KEY, user_id bigint, number varchar, status int, total_cents int, shipping_cents int, coupon_code varchar, created_at timestamp, shipped_at timestamp);
CREATE TABLE line_items (id bigint PRIMARY KEY, order_id bigint, product_id bigint, quantity int, size varchar);
CREATE TABLE reviews (id bigint PRIMARY KEY, product_id bigint, user_id bigint, stars int, body text, created_at timestamp);
COMMENT ON COLUMN orders.status IS '0 pending, 1 paid, 2 shipped, 3 cancelled';
COMMENT ON COLUMN products.category IS 'Dress, Jacket, Shirt, Jeans, Shoes';
