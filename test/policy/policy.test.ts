import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { type Config, parseConfig } from '../../src/config/config.js';
import { queryText } from '../../src/db/pg-session.js';
import { guardPlain } from '../../src/guard/plain.js';
import type { Access } from '../../src/policy/access.js';
import { createAccessSource } from '../../src/policy/access-source.js';
import { configWith, startShop } from '../guard/fixture/shop.js';

const shop = await startShop(`
  CREATE ROLE team;
  CREATE ROLE outsider LOGIN PASSWORD 'secret';
  GRANT team TO guard_analyst;
  GRANT USAGE ON SCHEMA shop TO team;
  CREATE VIEW over_partition AS TABLE events_2024;
  CREATE VIEW over_notes AS TABLE notes;
  CREATE VIEW over_headcount AS TABLE headcount;
  CREATE VIEW over_statistics AS SELECT histogram_bounds::text FROM pg_stats;
  CREATE VIEW over_operator AS SELECT @@@! 1 AS code;
  CREATE VIEW plain_report AS SELECT lower(title), sum(price * 2)::int8::text, rank() OVER () FROM products GROUP BY 1;
  GRANT SELECT ON ALL TABLES IN SCHEMA shop TO team;
  CREATE ROLE boss SUPERUSER LOGIN PASSWORD 'secret'`);
after(() => shop.stop());

const withRoles = (roles: object, more = {}) => parseConfig({ roles, ...more });
const find = ({ schema }: Access, table: string) => schema.relations.find(({ name }) => name === table);
const columnsOf = (access: Access, table: string) => find(access, table)?.columns.map(({ name }) => name);
const tablesOf = ({ schema }: Access) => schema.relations.map(({ name }) => name);

async function rowsOf(sql: string, config: Config) {
  return (await queryText(shop.client, guardPlain(sql, await shop.access(config)).sql)).rows;
}

test('show keeps only the tables and columns that it names', async () => {
  const access = await shop.access(
    configWith({ show: ['Shop.Order*', 'shop.Staff.Id', 'shop."Staff"."Full Name"', 'shop.events'] }),
  );
  assert.deepEqual(tablesOf(access), ['Staff', 'events', 'order_items', 'orders']);
  assert.deepEqual(columnsOf(access, 'Staff'), ['Id', 'Full Name']);
  assert.deepEqual(find(access, 'orders')?.foreignKeys, []);
  assert.deepEqual(tablesOf(await shop.access(configWith({ show: [] }))), []);
});

test('a masked column keeps its type, and loses its keys and what is computed from it', async () => {
  const config = configWith({ mask: { 'shop.customers.id': 'NULL', 'shop.customers.ssn': "'***'" } });
  const access = await shop.access(config);
  assert.ok(!columnsOf(access, 'customers')?.includes('ssn_tail'));
  assert.deepEqual(find(access, 'customers')?.primaryKey, []);
  assert.deepEqual(find(access, 'orders')?.foreignKeys, []);
  assert.deepEqual(await rowsOf('SELECT DISTINCT pg_typeof(id), id, ssn FROM customers', config), [
    ['integer', null, '***'],
  ]);
});

test('values and statistics of a filtered table, or of one under row-level security, are not shared', async () => {
  await shop.admin('ALTER TABLE order_items ENABLE ROW LEVEL SECURITY');
  const access = await shop.access();
  const flags = (table: string) => [
    find(access, table)?.sameForEverySession,
    find(access, table)?.statisticsAreVisible,
  ];
  assert.deepEqual(flags('products'), [true, true]);
  assert.deepEqual(flags('notes'), [true, false]);
  for (const table of ['orders', 'order_items', 'customers', 'cheap_products'])
    assert.deepEqual(flags(table), [false, false]);
});

test('a view is hidden when it can reach what is withheld, unless it is trusted', async () => {
  const views = (await shop.access()).schema.relations.filter(({ kind }) => kind.endsWith('view'));
  assert.deepEqual(
    views.map(({ name }) => name),
    ['cheap_products', 'headcount', 'over_headcount', 'plain_report'],
  );
});

test('a rule on a parent or a child binds the other', async () => {
  assert.equal(find(await shop.access(configWith({ hide: ['shop.events_2024.ip'] })), 'events'), undefined);
  assert.equal(find(await shop.access(configWith({ rows: { 'shop.notes': 'id = 1' } })), 'private_notes'), undefined);
  assert.deepEqual(await rowsOf('SELECT id FROM notes', configWith({ show: ['shop.notes'] })), [['1']]);
  assert.deepEqual(await rowsOf('TABLE notes', configWith({ hide: ['shop.*notes.body'] })), [['1'], ['2']]);
});

test("a rule on one of a child's parents binds its rows in the other", async () => {
  await shop.admin(`
    CREATE TABLE cards (pin text); CREATE TABLE assets (pin text); CREATE TABLE gift_cards () INHERITS (cards, assets);
    INSERT INTO assets VALUES ('own'); INSERT INTO gift_cards VALUES ('SECRET'); GRANT SELECT ON assets TO team`);
  for (const rules of [{ hide: ['shop.cards.pin'] }, { hide: ['shop.cards'] }, { rows: { 'shop.cards': 'false' } }]) {
    assert.deepEqual(await rowsOf('TABLE assets', configWith(rules)), [['own']]);
  }
});

test('an error cannot quote a row that a trusted view leaves out', async () => {
  await shop.admin(`
    CREATE VIEW eu_orders AS SELECT status FROM orders WHERE lower(upper(lower(region))) = 'eu';
    CREATE VIEW over_eu_orders AS TABLE eu_orders; GRANT SELECT ON eu_orders, over_eu_orders TO team`);
  const config = configWith({ hide: ['shop.orders'], trust_views: ['shop.eu_orders'] });
  for (const view of ['eu_orders', 'over_eu_orders']) {
    await assert.rejects(rowsOf(`SELECT FROM ${view} WHERE status::bool`, config), /"(paid|open|void)"/);
  }
});

test('where several entries apply, the strictest wins', async () => {
  const config = withRoles({
    team: {
      show: ['shop.customers', 'shop.orders', 'shop.products', 'shop.headcount'],
      hide: ['shop.orders.memo'],
      mask: { 'shop.customers.email': "'a'", 'shop.customers.name': "'same'" },
      rows: { 'shop.orders': 'id = 1 OR id = 2' },
      limits: { rows: 10, timeout: '2min' },
      sql: 'passthrough',
    },
    guard_analyst: {
      show: ['shop.customers', 'shop.orders', 'shop.notes', 'shop.headcount'],
      hide: ['shop.orders.total'],
      mask: { 'shop.customers.email': "'b'", 'shop.customers.name': "'same'" },
      rows: { 'shop.orders': 'id = 2 OR id = 3' },
      trust_views: ['shop.headcount'],
      limits: { rows: 20, questions_per_minute: 5 },
      verified_only: true,
    },
  });
  const access = await shop.access(config);
  assert.deepEqual(tablesOf(access), ['customers', 'orders']);
  assert.deepEqual(columnsOf(access, 'customers'), ['id', 'ssn', 'name', 'tier', 'joined', 'ssn_tail']);
  assert.deepEqual(columnsOf(access, 'orders'), ['id', 'customer_id', 'region', 'status', 'placed']);
  assert.deepEqual(await rowsOf('SELECT id FROM orders', config), [['2']]);
  assert.deepEqual(access.limits, { cost: 10_000_000, rows: 10, timeoutMs: 120_000, questionsPerMinute: 5 });
  assert.deepEqual([access.plainSql, access.verifiedOnly], ['guarded', true]);
});

test('SET ROLE sheds no rule', async () => {
  const { client, access } = await shop.login('guard_analyst');
  await client.query('SET ROLE team');
  assert.equal(find(await access(), 'payroll'), undefined);
});

test('a role without rules passes through, and a superuser is no member of every role', async () => {
  assert.equal((await shop.access(configWith({ limits: { rows: 1 } }))).plainSql, 'passthrough');
  assert.equal((await shop.access(configWith({ database: 'template1', hide: ['a.b'] }))).plainSql, 'passthrough');
  assert.ok(find(await (await shop.login('boss')).access(), 'payroll'));
});

test('unlisted_roles: deny refuses a role that no entry covers', async () => {
  const config = withRoles({ team: null }, { unlisted_roles: 'deny' });
  await shop.access(config);
  await assert.rejects((await shop.login('outsider')).access(config), { code: '42501', message: /not listed/ });
});

test('a mistyped role refuses every unlisted role but superusers', async () => {
  const config = withRoles({ outsidr: { hide: ['shop.payroll'] }, team: null });
  await assert.rejects((await shop.login('outsider')).access(config), { message: /role "outsidr" does not exist/ });
  await shop.access(config);
  await (await shop.login('boss')).access(config);
});

describe('a broken rule refuses its role, with the cause and no suggestion', () => {
  for (const [rules, cause] of [
    [{ hide: ['shop.payrol'] }, 'table shop.payrol does not exist'],
    [{ hide: ['shop.customers.snn'] }, 'column shop.customers.snn does not exist'],
    [{ hide: ['payroll'] }, 'is not of the form SCHEMA.TABLE or SCHEMA.TABLE.COLUMN'],
    [{ hide: ['shp.*'] }, 'table shp.* does not exist'],
    [{ database: 'postgress', hide: ['shop.payroll'] }, 'database "postgress" does not exist'],
    [{ trust_views: ['shop.payroll'] }, 'shop.payroll is not a view'],
    [{ rows: { 'shop.orders': "regoin = 'EU'" } }, 'column "regoin" does not exist (on shop.orders)'],
    [{ rows: { 'shop.orders': "o.region = 'EU'" } }, 'missing FROM-clause entry for table "o" (on shop.orders)'],
    [{ rows: { 'shop.orders': 'true) OR (true' } }, 'syntax error at or near ")" (on shop.orders)'],
    [{ rows: { 'shop.orders': 'id = $1' } }, 'there is no parameter $1 (on shop.orders)'],
    [{ rows: { 'shop.orders': 'orders IS NOT NULL' } }, 'a whole row must be written as orders.* (on shop.orders)'],
    [{ mask: { 'shop.customers.ssn': 'ssn_of(id)' } }, 'function ssn_of needs its schema (on shop.customers)'],
  ] as const) {
    test(cause, () =>
      assert.rejects(
        shop.access(configWith(rules)),
        ({ code, message }) => code === '42501' && message.endsWith(cause),
      ),
    );
  }
});

test('a new config and a renamed column take effect on the next access', async () => {
  let config = withRoles({});
  const source = createAccessSource(() => config);
  assert.ok(columnsOf(await source.accessFor(shop.session), 'products')?.includes('price'));
  config = configWith({ hide: ['shop.products.price'] });
  assert.ok(!columnsOf(await source.accessFor(shop.session), 'products')?.includes('price'));
  await shop.admin('ALTER TABLE products RENAME price TO cost');
  await assert.rejects(source.accessFor(shop.session), {
    code: '42501',
    message: /shop.products.price does not exist/,
  });
});
