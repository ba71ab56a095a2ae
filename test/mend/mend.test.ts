import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Unmendable } from '../../src/mend/doubt.js';
import { mend } from '../../src/mend/mend.js';
import { printSql } from '../../src/sql/print.js';
import { outlineFrom, SHOP } from '../prompt/relations.js';

const mended = (draft, text = '', outline = SHOP, values = []) => mend(draft, { text, outline, values, glossary: [] });
const sqlOf = (...args) => printSql({ SelectStmt: mended(...args).select }).replaceAll('public.', '');
const doubtsOf = (...args) => mended(...args).doubts.map(({ reason }) => reason);

const CUSTOMERS_ORDERS = 'customers JOIN orders ON customers.id = orders.customer_id';

describe('joins and columns come from the catalog', () => {
  for (const [name, draft, expected] of [
    [
      'a bare list of tables',
      'select customers . name from customers, orders',
      `SELECT customers.name FROM ${CUSTOMERS_ORDERS}`,
    ],
    [
      'a join off the keys',
      'select name from customers join orders on customers . id = orders . id',
      `SELECT customers.name FROM ${CUSTOMERS_ORDERS}`,
    ],
    [
      'a column of a table not named',
      'select name, total from customers',
      `SELECT customers.name, orders.total FROM ${CUSTOMERS_ORDERS}`,
    ],
    [
      'a column given to the wrong table',
      'select orders . country from customers, orders',
      `SELECT customers.country FROM ${CUSTOMERS_ORDERS}`,
    ],
    [
      'a link table left out',
      'select title from products, orders',
      'SELECT products.title FROM products JOIN items ON products.id = items.product_id JOIN orders ON items.order_id = orders.id',
    ],
    ['a table that has none of the columns', 'select title from orders', 'SELECT title FROM products'],
    ['a shortened name', 'select at from orders', 'SELECT placed_at FROM orders'],
    [
      'a join written in WHERE',
      'select name from customers, transfers where customers . id = recipient_id',
      'SELECT customers.name FROM customers, transfers WHERE customers.id = transfers.recipient_id',
    ],
    [
      'a cross join',
      'select name from customers cross join products',
      'SELECT customers.name FROM customers CROSS JOIN products',
    ],
    ['a misspelt name', 'select customer_name from customer', 'SELECT name FROM customers'],
    [
      'an incomplete GROUP BY',
      'select name, count(*) from customers group by country',
      'SELECT name, count(*) FROM customers GROUP BY country, name',
    ],
    [
      'an outer join',
      'select name from customers left join orders on orders . customer_id = customers . id',
      'SELECT customers.name FROM customers LEFT JOIN orders ON orders.customer_id = customers.id',
    ],
    [
      'a correlated subquery',
      'select name from customers where exists ( select 1 from orders where customer_id = customers . id)',
      'SELECT name FROM customers WHERE EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id)',
    ],
  ]) {
    test(name, () => assert.equal(sqlOf(draft), expected));
  }

  test('of two keys to one table the question picks one, and is doubted if it does not', () => {
    const draft = 'select customers . name from transfers, customers';
    assert.match(sqlOf(draft, 'names of recipients'), /ON transfers.recipient_id = customers.id/);
    assert.deepEqual(doubtsOf(draft, 'names of recipients'), []);
    assert.deepEqual(doubtsOf(draft, 'names'), ['There is more than one way to join "customers".']);
  });

  for (const draft of [
    'select salary from customers',
    'select * from payroll',
    'select name, label from customers',
    'select 1',
    'delete from orders',
    'select from where',
  ]) {
    test(`"${draft}" cannot be mended`, () => assert.throws(() => mended(draft), Unmendable));
  }
});

test('a table with keys to all the others joins them itself', () => {
  const outline = outlineFrom(
    'doctors: id int key\npatients: id int key, doctor_id int\nvisits: patient_id int, doctor_id int',
  );
  assert.match(
    sqlOf('select count(*) from patients, doctors, visits', '', outline),
    /visits.patient_id = patients.id JOIN doctors ON visits.doctor_id/,
  );
});

test('names go back to their real forms, through subqueries too', () => {
  const outline = outlineFrom('Ops.FreightDocs: docNo text, ownerId int');
  assert.equal(
    sqlOf(
      'with d as ( select doc_no from freight_docs where owner_id = 3) select d . doc_no from d',
      'owner 3',
      outline,
    ),
    'WITH d AS (SELECT "docNo" AS doc_no FROM "Ops"."FreightDocs" WHERE "ownerId" = 3) SELECT d.doc_no FROM d',
  );
});

describe('quiet mistakes are put right', () => {
  for (const [name, draft, expected] of [
    ['NULLs first in a top N', 'select id from orders order by total desc limit 1', /total DESC NULLS LAST/],
    ['NULLs last, where there are none', 'select id from products order by price desc', /price DESC$/],
    [
      'NOT IN over NULLs',
      'select id from customers where id not in ( select customer_id from orders)',
      /FROM orders WHERE customer_id IS NOT NULL/,
    ],
    [
      'integer division',
      'select sum( returned) / sum( quantity) from items',
      /\(1.0 \* sum\(returned\)\) \/ \(?NULLIF \(sum\(quantity\), 0\)/,
    ],
    ['a timestamp on a day', "select id from orders where placed_at = '2025-03-01'", /placed_at::date = '2025-03-01'/],
    [
      'a timestamp up to a day',
      "select id from orders where placed_at between '2025-03-01' and '2025-03-31'",
      /placed_at::date BETWEEN/,
    ],
    ['division into buckets', 'select quantity / 10 * 10 from items', /\(quantity \/ 10\) \* 10/],
    [
      'IN off the keys',
      'select name from customers where id in ( select id from orders)',
      /IN \(SELECT customer_id FROM orders/,
    ],
    [
      'a month for a year',
      "select id from orders where date_trunc('month', placed_at) = '2025-01-01'",
      /date_trunc\('year'/,
    ],
    ['a number for a date', "select date_trunc('month', total) from orders", /'month', placed_at/],
    ['a number for a text', 'select id from customers where zip = 90210', /zip = '90210'/],
  ]) {
    test(name, () => assert.match(sqlOf(draft), expected));
  }
});

describe('a query that strays from its question is doubted', () => {
  for (const [question, draft, expected] of [
    ['orders over 1,500', 'select id from orders where total > 1500', undefined],
    ['orders over 2k', 'select id from orders where total > 2000', undefined],
    ['orders over $5', 'select id from orders', /does not use "5"/],
    ['top five orders', 'select id from orders order by total desc limit 5', undefined],
    ['busiest', 'select total from orders group by customer_id', /differs within the groups/],
    ['show 10 orders', 'select * from orders where id = 10 and total > 0', /asks for 10 rows/],
    [
      'orders last year',
      "select id from orders where date_trunc('year', placed_at) = date_trunc('year', current_date)",
      /does not use "last year"/,
    ],
    ['orders last year', "select id from orders where placed_at > current_date - interval '1 year'", undefined],
    ['priced orders', 'select id from orders where total <> null', /never true/],
    ['large orders', 'select id from orders where total > 1000', /does not give the number 1000/],
    ['orders over 70', 'select id from orders', /does not use "70"/],
    ['orders last month', 'select id from orders', /does not use "last month"/],
    ['customers who never ordered', 'select name from customers', /does not use "never"/],
    ['cancelled orders', 'select id from orders where status = 1', /Nothing says what 1 means in "orders.status"/],
    [
      'order value by product',
      'select title, sum( orders . total) from products, orders group by title',
      /join repeats the rows/,
    ],
    [
      'sales by country',
      'select country, sum( quantity * price) from customers, items, products group by country',
      undefined,
    ],
  ]) {
    test(`${question}: ${draft}`, () => {
      const doubts = doubtsOf(draft, question);
      if (expected) assert.match(doubts.join(), expected);
      else assert.deepEqual(doubts, []);
    });
  }

  test('a stored value that the question names is dropped', () => {
    const values = [{ table: SHOP[0], field: SHOP[0].fields[2], value: 'Spain', mention: 'spain' }];
    assert.deepEqual(doubtsOf('select count(*) from customers', 'customers in spain', SHOP, values), [
      'The query does not use "spain".',
    ]);
  });

  test('nothing chooses between tables of one name', () => {
    const outline = outlineFrom('sales.accounts: id int, owed numeric\ncrm.accounts: id int');
    assert.deepEqual(doubtsOf('select count(*) from crm_accounts', '', outline), [
      'Both "crm" and "sales" have a table "accounts".',
    ]);
    assert.deepEqual(doubtsOf('select sum( owed) from sales_accounts', '', outline), []);
  });
});

test('a count is not read as an id, nor an extreme as its holder', () => {
  assert.equal(sqlOf('select * from orders where id = 10', 'show 10 orders'), 'SELECT * FROM orders LIMIT 10');
  assert.equal(sqlOf('select * from orders where id = 10', 'show order 10'), 'SELECT * FROM orders WHERE id = 10');
  const draft = 'select title from products order by price desc limit 1';
  assert.match(sqlOf(draft, 'What is the highest price of products?'), /^SELECT price FROM/);
  assert.match(sqlOf(draft, 'What is the highest price product?'), /^SELECT title FROM/);
});
