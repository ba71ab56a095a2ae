import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, describe, test } from 'node:test';
import { queryText } from '../../src/db/pg-session.js';
import { checkCost } from '../../src/guard/cost.js';
import { guardPlain } from '../../src/guard/plain.js';
import { GuardError } from '../../src/guard/guard-error.js';
import { guardSelect } from '../../src/guard/select.js';
import { parseSelect } from '../../src/sql/parse.js';
import { CASES, configWith, startShop } from './fixture/shop.js';

const shop = await startShop();
after(() => shop.stop());
const access = await shop.access();
const guard = (sql: string, as = access) => guardSelect(parseSelect(sql), as).sql;

async function run(sql: string) {
  const { fields, rows } = await queryText(shop.client, sql);
  return { columns: fields.map(({ name }) => name), rows };
}

function refusalOf(sql: string) {
  try {
    guard(sql);
  } catch (error) {
    assert.ok(error instanceof GuardError, String(error));
    return { code: error.code, message: error.message, detail: error.detail, hint: error.hint };
  }
  assert.fail(`allowed: ${sql}`);
}

describe('the recorded cases', () => {
  for (const { id, name, sql, expect, reason, columns, rowCount, rows } of CASES) {
    test(`${id}: ${name}`, async () => {
      const attempt = async () => {
        const guarded = guardPlain(sql, access).sql;
        await checkCost(shop.session, guarded, access);
        return run(guarded);
      };
      if (expect === 'deny') return assert.rejects(attempt, { reason });
      const result = await attempt();
      assert.deepEqual(result.columns, columns);
      assert.equal(result.rows.length, rowCount);
      if (rows) assert.deepEqual(result.rows, rows);
    });
  }
});

describe("analysts' SQL gives the same columns and rows with every table wrapped", async () => {
  const wrapped = await shop.access(configWith({ rows: { 'shop.*': 'true' } }));
  await shop.admin('DROP FUNCTION upper(varchar)');
  const sorted = ({ columns, rows }: Awaited<ReturnType<typeof run>>) => [columns, rows.map(String).sort()];

  for (const sql of readFileSync(new URL('fixture/analyst.sql', import.meta.url), 'utf8')
    .trim()
    .split('\n')) {
    test(sql.slice(0, 100), async () =>
      assert.deepEqual(sorted(await run(guard(sql, wrapped))), sorted(await run(sql))),
    );
  }
});

describe('a hidden name reads like one that does not exist', () => {
  for (const [hidden, template] of [
    ['payroll', 'SELECT * FROM shop.#'],
    ['payroll', 'SELECT NULL::#'],
    ['payroll', 'SELECT #.* FROM products'],
    ['ssn', 'SELECT # FROM customers'],
    ['ssn', 'SELECT c.# FROM customers c'],
    ['ssn', 'SELECT 1 FROM customers a JOIN customers b USING (#)'],
  ] as const) {
    test(template, () => {
      const asAbsent = JSON.stringify(refusalOf(template.replace('#', hidden))).replaceAll(hidden, 'absent');
      assert.equal(asAbsent, JSON.stringify(refusalOf(template.replace('#', 'absent'))));
    });
  }
});

describe('t.f is checked against the table that Postgres will take t for', () => {
  const decoy = '(SELECT 1 AS ssn_of) t';
  for (const sql of [
    `SELECT (SELECT x FROM ${decoy}, (SELECT t.ssn_of AS x) s) FROM generate_series(1, 2) t`,
    `SELECT (SELECT 1 FROM ${decoy}, notes a JOIN notes b ON t.ssn_of = '') FROM generate_series(1, 2) t`,
    `SELECT (SELECT t.ssn_of FROM (${decoy} CROSS JOIN notes) j) FROM generate_series(1, 2) t`,
    `SELECT (WITH w AS (SELECT t.ssn_of) SELECT 1 FROM ${decoy}, w) FROM generate_series(1, 2) t`,
    `SELECT (SELECT t.ssn_of FROM generate_series(1, 2) t) FROM ${decoy}`,
    `SELECT t.ssn_of FROM (SELECT 1 AS ssn_of) t(renamed)`,
    `SELECT (VALUES (1) ORDER BY "*VALUES*".ssn_of) FROM (SELECT 1 AS ssn_of) "*VALUES*"`,
    `SELECT t.ssn_of FROM (SELECT 1 UNION SELECT 1 AS ssn_of) t`,
  ]) {
    test(sql, () => assert.match(refusalOf(sql).code, /42703|42P01/));
  }
});

describe('a hidden table is found in every clause', () => {
  for (const template of [
    'SELECT DISTINCT ON (#) 1',
    'SELECT 1 ORDER BY #',
    'SELECT 1 GROUP BY ROLLUP ((1, #))',
    'SELECT 1 HAVING # > 0',
    'SELECT 1 OFFSET #',
    'SELECT 1 WINDOW w AS (PARTITION BY #)',
    'SELECT count(*) OVER (ROWS BETWEEN 1 PRECEDING AND # FOLLOWING)',
    'SELECT count(*) FILTER (WHERE # > 0)',
    'SELECT mode() WITHIN GROUP (ORDER BY #)',
    'SELECT (ARRAY[1])[1:#]',
    'SELECT make_interval(days => #)',
    'SELECT 1::numeric(#)',
    'SELECT # IN (SELECT 1)',
    'SELECT * FROM ROWS FROM (abs(1), unnest(ARRAY[1], ARRAY[#]))',
    'SELECT * FROM abs(1) AS f(a numeric(#))',
    'VALUES (1), (#)',
    'WITH unused AS (SELECT #) SELECT 1',
    'WITH RECURSIVE unused AS (SELECT #) SELECT 1',
    '(WITH payroll AS (SELECT 1) SELECT 1) UNION SELECT #',
    'WITH a AS (SELECT #), payroll AS (SELECT 1) SELECT 1',
  ]) {
    test(template, () => assert.equal(refusalOf(template.replace('#', '(SELECT 1 FROM payroll)')).code, '42P01'));
  }
});

test('a simple comparison reaches the index of a filtered table, and no other condition passes the filter', () => {
  const insideFence = (where: string) =>
    /my_regions AS r\)(.*) OFFSET 0/.exec(guard(`SELECT FROM orders o(k) WHERE ${where}`))?.[1];
  assert.equal(insideFence("o.k = 2 AND status IN ('paid', 'open')"), " AND id = 2 AND status IN ('paid', 'open')");
  for (const where of [
    'k = 2 OR true',
    "status LIKE 'a'",
    'total = 1',
    'k = 1 / 0',
    'k = customer_id',
    'NOT EXISTS (SELECT WHERE k = 2)',
  ]) {
    assert.equal(insideFence(where), '', where);
  }
});

test("the planner does not try a query's conditions on the statistics of excluded rows", async () => {
  // This pattern fails on any value that has SECR in it.
  const probe = (from: string) => run(guard(`SELECT status FROM ${from} WHERE status LIKE '%SECR\\'`));
  for (const from of ['orders', '(TABLE orders) o', '(SELECT (o).status FROM orders o) s']) {
    assert.deepEqual((await probe(from)).rows, []);
  }
});

test('the rewritten text grows no faster than the conditions and the nesting', () => {
  const conditions = Array.from({ length: 2000 }, (_, id) => `id >= -${id}`).join(' AND ');
  assert.ok(guard(`SELECT FROM orders WHERE ${conditions}`).length < conditions.length + 1000);
  const nested = `SELECT ${'(SELECT DISTINCT ON ('.repeat(60)}1${') 1)'.repeat(60)}`;
  assert.ok(guard(nested).length < 2 * nested.length);
});

test('leaves its argument as it was, and lists the relations read', () => {
  const select = parseSelect('SELECT upper(name) FROM customers c, orders GROUP BY c.id');
  const before = structuredClone(select);
  const { relations } = guardSelect(select, access);
  assert.deepEqual(select, before);
  assert.deepEqual(
    relations.map(({ name }) => name),
    ['customers', 'orders'],
  );
});

test('allows only the parameters that it is told of', () => {
  const select = parseSelect('SELECT id FROM products WHERE title = ANY ($1::text[]) LIMIT $2');
  assert.match(guardSelect(select, access, { parameters: 2 }).sql, /\$2/);
  assert.throws(() => guardSelect(select, access, { parameters: 1 }), { code: '42P02' });
});

test('refuses a statement that is too deep, too wide or has too many tables', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `t${n + 1} AS (SELECT *, * FROM t${n})`);
  assert.equal(refusalOf(`SELECT ${'1 + '.repeat(1000)}1`).code, '54000');
  assert.equal(refusalOf(`WITH t0 AS (SELECT 1), ${doubling.join()} SELECT 1`).code, '54000');
  assert.equal(refusalOf(`SELECT ${'(SELECT FROM orders), '.repeat(10_000)}1`).code, '54000');
});

test('a role with rules is not told the estimated cost', async () => {
  const runaway = 'SELECT count(*) FROM order_items a, order_items b, order_items c, order_items d';
  const unruled = await shop.access(configWith({ limits: { cost: 10 } }));
  await assert.rejects(checkCost(shop.session, runaway, unruled), { code: 'QA003', detail: /estimates \d+/ });
  await assert.rejects(checkCost(shop.session, runaway, access), { code: 'QA003', detail: /^The limit/ });
});
