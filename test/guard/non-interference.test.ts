import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import fc from 'fast-check';
import { queryText } from '../../src/db/pg-session.js';
import { guardPlain } from '../../src/guard/plain.js';
import { CASES, startShop } from './fixture/shop.js';

const shop = await startShop();
after(() => shop.stop());

/** Each source with two or more of its columns, withheld ones among them. */
const SOURCES = Object.entries({
  customers: 'id name email ssn ssn_tail',
  'shop.customers': 'id email tier',
  orders: 'id customer_id region status total memo',
  'ONLY orders': 'id region status total',
  events: 'day kind ip',
  events_2024: 'day ip',
  notes: 'id body',
  private_notes: 'id body',
  payroll: 'staff_id salary',
  customer_export: 'id doc',
  staff_lookup: '"Id" code',
  '(SELECT * FROM orders)': 'id status total memo',
  '(TABLE notes UNION ALL SELECT id, email FROM customers)': 'id body',
  "(WITH my_regions AS (SELECT 'US' AS region) SELECT o.* FROM orders o)": 'id region status',
  '(customers JOIN orders USING (id))': 'email status total ssn',
  '(customers NATURAL FULL JOIN notes)': 'id email body',
});

const VALUES = ['#', '#', '#::text', 'md5(#::text)', 'length(#::text)', '#::text::int', 'to_jsonb(#)', 'ssn_of(1)'];
const CONDITIONS = [
  'true',
  "# = 'SECRET'",
  '# > 3',
  "#::text LIKE 'SECRET%'",
  "#::text = 'US' OR true",
  '#::text::int > 0',
  '1 / (length(#::text) - 6) = 0',
  '#::text IN (SELECT status FROM orders)',
  'EXISTS (SELECT FROM customers z WHERE z.email > #::text)',
];
const SHAPES = [
  'SELECT {a} FROM {A} WHERE {p}',
  'SELECT a.* FROM {A} WHERE {p}',
  'SELECT a::text FROM {A} ORDER BY {a}, 1 LIMIT 3',
  'SELECT {a}, count(*) FROM {A} GROUP BY 1',
  'SELECT {a}, rank() OVER (ORDER BY {a}) FROM {A}',
  'SELECT {a}, {b} FROM {A} LEFT JOIN {B} ON ({a})::text = ({b})::text WHERE {p}',
  'SELECT {a}, (SELECT count(*) FROM {B} WHERE {q}) FROM {A}',
  'SELECT count(*) FROM {A}, LATERAL (SELECT FROM {B} WHERE {p}) l',
  'WITH orders AS (SELECT {a} FROM {A}) SELECT * FROM orders',
  'SELECT ({a})::text FROM {A} EXCEPT SELECT ({b})::text FROM {B}',
];

function sideOf(alias: string) {
  return fc.constantFrom(...SOURCES).chain(([source, columns]) => {
    const names = columns.split(' ');
    const column = fc.constantFrom(alias, ...names, ...names.map((name) => `${alias}.${name}`));
    const filled = (forms: string[]) =>
      fc.tuple(fc.constantFrom(...forms), column).map(([form, name]) => form.replace('#', name));
    return fc.record({
      source: fc.constant(`${source} ${alias}`),
      value: filled(VALUES),
      condition: filled(CONDITIONS),
    });
  });
}

const query = fc.tuple(fc.constantFrom(...SHAPES), sideOf('a'), sideOf('b')).map(([shape, a, b]) => {
  const parts = { A: a.source, a: a.value, p: a.condition, B: b.source, b: b.value, q: b.condition };
  return shape.replace(/\{(\w)\}/g, (_, part: keyof typeof parts) => parts[part]);
});

async function outcomesOf(queries: string[], rewrite: (sql: string) => string): Promise<string[]> {
  const outcomes = [];
  for (const sql of queries) {
    try {
      outcomes.push(`rows ${(await queryText(shop.client, rewrite(sql))).rows.map(String).sort().join('|')}`);
    } catch (error) {
      const { code, message, detail, hint } = error as Record<string, string>;
      outcomes.push(`error ${code} ${message} ${detail} ${hint}`);
    }
  }
  return outcomes;
}

test('changing all withheld data changes no result and no error', async () => {
  const recorded = CASES.filter(({ expect }) => expect === 'allow').map(({ sql }) => sql);
  const queries = [...recorded, ...fc.sample(query, { seed: 5, numRuns: 600 })];
  const observe = async () => {
    const access = await shop.access();
    return {
      guarded: await outcomesOf(queries, (sql) => guardPlain(sql, access).sql),
      unguarded: await outcomesOf(queries, (sql) => sql),
    };
  };

  // An error quotes the first visible row that fails, so those rows must keep their order on disk.
  const keepOrder = 'CLUSTER customers USING customers_pkey; CLUSTER orders USING orders_pkey';
  await shop.admin(keepOrder);
  const before = await observe();
  await shop.admin(`CALL fixture.change_secrets(); ${keepOrder}`);
  const now = await observe();

  queries.forEach((sql, index) => assert.equal(now.guarded[index], before.guarded[index], sql));
  // The test means something only if many of these queries run, and would have shown the change without the guard.
  const stopped = queries.filter(
    (_, index) => now.guarded[index]?.startsWith('rows') && now.unguarded[index] !== before.unguarded[index],
  );
  assert.ok(stopped.length > 100, `only ${stopped.length} queries could have shown the change`);
});
