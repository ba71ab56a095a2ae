import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { mend } from '../../src/mend/mend.js';
import { printSql } from '../../src/sql/print.js';
import { outlineFrom } from '../prompt/relations.js';

const outline = outlineFrom(`
  tenants: id int key
  customers: id int key, tenant_id int >tenants, name text, country text, zip text, age int
  orders: id int key, customer_id int >customers, status int, total numeric, placed_at timestamp
  lines: order_id int key >orders, position int key, quantity int
  staff: id int key, tenant_id int >tenants, manager_id int >staff, name text`);

const mended = (text, draft) => mend(draft, { text, outline, values: [], glossary: [] });
const reasonsOf = (text, draft) => mended(text, draft).doubts.map(({ reason }) => reason);

describe('a mend that may change the meaning is doubted', () => {
  for (const [question, draft, expected] of [
    ['', 'select staff . name from staff join staff on staff . manager_id = staff . id', /to itself/],
    ['', "select total from orders join customers on customers . country = 'Spain'", /condition of a join/],
    ['', 'select country from customers, staff', /Only a shared row of "tenants"/],
    ['', 'select id from customers, orders', /More than one of the tables has "id"/],
    ['', 'select orders . name from customers, orders', /"orders" has no "name"/],
    ['customers with a total over 5', 'select count(*) from customers where total > 5', /that are counted/],
    ['', 'select name, count(*) from customers group by country', /"name" differs/],
    ['', 'select quantity from lines group by order_id', /"quantity" differs/],
    ['', 'select name, total from customers, orders group by customers . id', /"total" differs/],
    ['', 'select sum(o.total) from orders o join lines l on l.order_id = o.id', /join repeats/],
    ['', 'select sum(total) from orders, lines where order_id = orders.id', /join repeats/],
    ['', 'select id from customers except select id from orders', /No key leads/],
    [
      '',
      "select total from orders where exists ( select 1 from lines where order_id = orders . id and country = 'Spain')",
      /no longer depends/,
    ],
  ]) {
    test(draft, () => assert.match(reasonsOf(question, draft).join(), expected));
  }
});

describe('an integer code is not guessed', () => {
  for (const [question, draft] of [
    ['orders from the market', 'select id from orders where status = 3'],
    ['open orders of March', 'select id from orders where status = 3'],
    ['top 3 open orders', 'select id from orders where status = 3 limit 3'],
    ['open orders', "select id from orders where status = '3'"],
    ['open orders', 'select id from orders where status > 0'],
  ]) {
    test(`${question}: ${draft}`, () => assert.ok(mended(question, draft).doubts.some(({ factor }) => factor === 0)));
  }
});

describe('a right query is not doubted', () => {
  for (const [question, draft] of [
    ['orders with status 3', 'select id from orders where status = 3'],
    ['orders over five hundred', 'select id from orders where total > 500'],
    ['customers over twenty-five', 'select id from customers where age > 25'],
    ['orders of the last 2 weeks', "select id from orders where placed_at > now() - interval '14 days'"],
    ['orders after 2023', "select id from orders where placed_at >= '2024-01-01'"],
    ['', 'select name, country, count(*) from customers, orders group by orders . customer_id'],
    ['', 'select customers . id, name, sum( total) from customers, orders group by name'],
    ['', 'select id from customers except select customer_id from orders'],
  ]) {
    test(draft, () => assert.deepEqual(reasonsOf(question, draft), []));
  }
});

describe('a query keeps its meaning', () => {
  for (const [question, draft, expected] of [
    [
      '',
      'select total from orders where customer_id in ( select customer_id from customers)',
      /SELECT id FROM public.cust/,
    ],
    [
      '',
      'select name from customers where id not in ( select customer_id from orders union select manager_id from staff)',
      /customer_id IS NOT NULL.*manager_id IS NOT NULL/,
    ],
    ['', 'select age from customers union select quantity from lines order by 1 desc', /DESC NULLS LAST/],
    ['', 'select 10 * ( age / 10) from customers', /10 \* \(age \/ 10\)/],
    ['', 'select age / 10 as decade, count(*) from customers group by decade', /SELECT age \/ 10 AS/],
    ['zip 02134', 'select id from customers where zip = 02134', /zip = '02134'/],
    ['zip 1.10', 'select id from customers where zip <> 1.10', /zip <> '1.10'/],
    ['since 2025', "select id from orders where placed_at > '2025-01-01'", /placed_at > /],
    ['since 5 May', "select id from orders where placed_at > '2025-05-05'", /placed_at > /],
    ['in 2025', "select id from orders where placed_at between '2025-01-01' and '2026-01-01'", /placed_at BETWEEN/],
    ['after 1 May', "select id from orders where placed_at > '2025-05-01'", /placed_at::date > /],
    ['after today', 'select id from orders where placed_at > current_date', /placed_at::date > /],
    ['until 5 May', "select id from orders where placed_at <= date '2025-05-05'", /placed_at::date <= /],
  ]) {
    test(`${question}: ${draft}`, () =>
      assert.match(printSql({ SelectStmt: mended(question, draft).select }), expected));
  }
});
