/** Small enough that the model answers its plain questions surely. */
export const SHOP = `
  CREATE TABLE customers (id int PRIMARY KEY, name text, country text);
  CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers, total numeric);
  INSERT INTO customers VALUES (1, 'Acme', 'Spain'), (2, 'Globex', 'France'), (3, 'Initech', 'Spain');
  INSERT INTO orders SELECT id, 1 + id % 3, 10 * id FROM generate_series(1, 7) AS id;`;

export const ANSWERABLE = 'How many customers are there?';
export const OFF_TOPIC = 'Who won the football world cup in 1998?';
