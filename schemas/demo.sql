-- A small shop for outdoor gear. The rows are random, the same on every run, and dated back from today.

CREATE TABLE departments (
  id integer PRIMARY KEY,
  name text NOT NULL UNIQUE
);

CREATE TABLE employees (
  id integer PRIMARY KEY,
  name text NOT NULL,
  department_id integer NOT NULL REFERENCES departments,
  hire_date date NOT NULL,
  salary numeric(8, 0) NOT NULL
);

CREATE TABLE categories (
  id integer PRIMARY KEY,
  name text NOT NULL UNIQUE
);

CREATE TABLE suppliers (
  id integer PRIMARY KEY,
  name text NOT NULL UNIQUE,
  country text NOT NULL
);

CREATE TABLE products (
  id integer PRIMARY KEY,
  name text NOT NULL UNIQUE,
  category_id integer NOT NULL REFERENCES categories,
  supplier_id integer NOT NULL REFERENCES suppliers,
  price numeric(8, 2) NOT NULL,
  stock integer NOT NULL
);

CREATE TABLE customers (
  id integer PRIMARY KEY,
  name text NOT NULL,
  email text NOT NULL UNIQUE,
  city text NOT NULL,
  country text NOT NULL,
  signup_date date NOT NULL
);

CREATE TABLE orders (
  id integer PRIMARY KEY,
  customer_id integer NOT NULL REFERENCES customers,
  order_date date NOT NULL,
  status text NOT NULL,
  region text NOT NULL,
  total numeric(10, 2) NOT NULL
);

CREATE TABLE order_items (
  order_id integer REFERENCES orders,
  product_id integer REFERENCES products,
  quantity integer NOT NULL,
  PRIMARY KEY (order_id, product_id)
);

CREATE TABLE reviews (
  id integer PRIMARY KEY,
  product_id integer NOT NULL REFERENCES products,
  rating integer NOT NULL CHECK (rating BETWEEN 1 AND 5),
  review_date date NOT NULL
);

CREATE TABLE tickets (
  id integer PRIMARY KEY,
  customer_id integer NOT NULL REFERENCES customers,
  subject text NOT NULL,
  priority text NOT NULL,
  status text NOT NULL,
  opened_date date NOT NULL
);

SELECT setseed(0.42);

CREATE FUNCTION pg_temp.between(low integer, high integer) RETURNS integer
  LANGUAGE sql AS 'SELECT low + floor(random() * (high - low + 1))::integer';

CREATE FUNCTION pg_temp.one_of(choices text) RETURNS text
  LANGUAGE sql AS $$ SELECT choice FROM unnest(string_to_array(choices, ', ')) AS choice ORDER BY random() LIMIT 1 $$;

CREATE FUNCTION pg_temp.person() RETURNS text LANGUAGE sql AS $$
  SELECT pg_temp.one_of('Ada, Amir, Ana, Ben, Carla, Chen, Dara, Elena, Emil, Farah, Hana, Hugo, Ines, Ivan, Jonas, '
    'Julia, Kenji, Lars, Leila, Luca, Maya, Mei, Nina, Noah, Omar, Paula, Priya, Rosa, Sam, Sofia, Tomas, Yuki')
  || ' ' || pg_temp.one_of('Adams, Alvarez, Bauer, Berg, Brown, Costa, Dubois, Evans, Fischer, Garcia, Haddad, Ito, '
    'Jensen, Khan, Kim, Larsen, Lopez, Martin, Meyer, Moreau, Novak, Okafor, Patel, Rossi, Sato, Silva, Smith, Weber')
$$;

INSERT INTO departments VALUES (1, 'Warehouse'), (2, 'Support'), (3, 'Sales'), (4, 'Marketing'), (5, 'Engineering');

INSERT INTO employees
SELECT id, pg_temp.person(), department, current_date - pg_temp.between(20, 2500),
  30000 + 9000 * department + 500 * pg_temp.between(0, 30)
FROM (SELECT id, 1 + floor(5 * random() ^ 1.4)::integer AS department FROM generate_series(1, 48) AS id) AS staff;

INSERT INTO categories VALUES (1, 'Camping'), (2, 'Clothing'), (3, 'Footwear'), (4, 'Climbing'), (5, 'Accessories');

INSERT INTO suppliers VALUES
  (1, 'Larchwood Works', 'Canada'), (2, 'Tarn Textiles', 'Portugal'), (3, 'Moraine Metals', 'Germany'),
  (4, 'Saddleback Leather', 'Italy'), (5, 'Kestrel Fabrics', 'Vietnam'), (6, 'Cairn Optics', 'Japan');

INSERT INTO products
SELECT row_number() OVER (ORDER BY category, item, range), range || ' ' || item, category, supplier,
  round(price * markup) - 0.05, greatest(0, pg_temp.between(-20, 240))
FROM (VALUES
  ('Tent', 1, 5, 240), ('Sleeping Bag', 1, 5, 130), ('Stove', 1, 3, 55), ('Hammock', 1, 1, 48),
  ('Jacket', 2, 2, 150), ('Fleece', 2, 2, 68), ('Gloves', 2, 4, 26), ('Socks', 2, 2, 14),
  ('Boots', 3, 4, 165), ('Sandals', 3, 4, 58), ('Running Shoes', 3, 5, 112),
  ('Rope', 4, 1, 142), ('Harness', 4, 1, 64), ('Helmet', 4, 3, 72), ('Carabiner', 4, 3, 12),
  ('Backpack', 5, 5, 95), ('Headlamp', 5, 6, 34), ('Bottle', 5, 3, 19), ('Compass', 5, 6, 23), ('Binoculars', 5, 6, 120)
) AS items (item, category, supplier, price)
CROSS JOIN (VALUES ('Trail', 1), ('Alpine', 1.35), ('Summit', 1.8)) AS ranges (range, markup);

INSERT INTO customers
SELECT id, name, lower(replace(name, ' ', '.')) || id || '@example.com',
  split_part(place, '/', 1), split_part(place, '/', 2), current_date - (900 - id) - pg_temp.between(0, 3)
FROM (
  SELECT id, pg_temp.person() AS name, pg_temp.one_of(
    'Berlin/Germany, Munich/Germany, Hamburg/Germany, Paris/France, Lyon/France, Madrid/Spain, Barcelona/Spain, '
    'Milan/Italy, Oslo/Norway, Denver/United States, Seattle/United States, Boston/United States, '
    'Portland/United States, Toronto/Canada, Vancouver/Canada, Tokyo/Japan, Osaka/Japan, Seoul/South Korea') AS place
  FROM generate_series(1, 900) AS id
) AS people;

INSERT INTO orders
SELECT row_number() OVER (ORDER BY order_date, customer_id), customer_id, order_date,
  CASE
    WHEN random() < 0.05 THEN 'cancelled'
    WHEN order_date > current_date - 3 THEN 'pending'
    WHEN order_date > current_date - 9 THEN 'shipped'
    WHEN random() < 0.04 THEN 'returned'
    ELSE 'delivered'
  END,
  CASE
    WHEN country IN ('United States', 'Canada') THEN 'Americas'
    WHEN country IN ('Japan', 'South Korea') THEN 'Asia'
    ELSE 'Europe'
  END,
  0
FROM (
  SELECT id AS customer_id, country, current_date - pg_temp.between(0, current_date - signup_date) AS order_date
  FROM customers CROSS JOIN generate_series(1, pg_temp.between(0, 2 + (current_date - signup_date) / 60))
) AS placed;

INSERT INTO order_items
SELECT id, pg_temp.between(1, 60), 1 + floor(3 * random() ^ 4)
FROM (SELECT id, pg_temp.between(1, 3) AS lines FROM orders) AS baskets CROSS JOIN generate_series(1, lines)
ON CONFLICT DO NOTHING;

UPDATE orders SET total = sums.total
FROM (
  SELECT order_id, sum(quantity * price) AS total
  FROM order_items JOIN products ON products.id = product_id GROUP BY order_id
) AS sums
WHERE sums.order_id = orders.id;

INSERT INTO reviews
SELECT row_number() OVER (ORDER BY order_id, product_id), product_id,
  5 - floor(5 * random() ^ (2 + product_id % 4)), least(current_date, order_date + pg_temp.between(8, 30))
FROM order_items JOIN orders ON orders.id = order_id
WHERE status = 'delivered' AND (order_id + product_id) % 7 = 0;

INSERT INTO tickets
SELECT row_number() OVER (ORDER BY id), customer_id,
  pg_temp.one_of('Late delivery, Late delivery, Wrong size, Wrong size, Damaged item, Refund request, Missing part'),
  pg_temp.one_of('low, low, normal, normal, normal, high'),
  CASE WHEN order_date > current_date - pg_temp.between(5, 60) THEN 'open' ELSE 'closed' END,
  least(current_date, order_date + pg_temp.between(1, 10))
FROM orders
WHERE random() < 0.14;

CREATE INDEX ON orders (customer_id);
CREATE INDEX ON order_items (product_id);
CREATE INDEX ON reviews (product_id);
CREATE INDEX ON tickets (customer_id);

CREATE ROLE analyst LOGIN;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO analyst;

-- Postgres itself keeps salaries from support. demo.yaml withholds more.
CREATE ROLE support LOGIN;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO support;
REVOKE SELECT ON employees FROM support;
GRANT SELECT (id, name, department_id, hire_date) ON employees TO support;
