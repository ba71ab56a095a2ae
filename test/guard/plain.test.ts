import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { queryText } from '../../src/db/pg-session.js';
import { guardPlain } from '../../src/guard/plain.js';
import { checkStartupSettings } from '../../src/guard/settings.js';
import { configWith, startShop } from './fixture/shop.js';

const shop = await startShop();
after(() => shop.stop());
const access = await shop.access();
const send = async (sql: string) => (await queryText(shop.client, guardPlain(sql, access).sql)).rows;

test('a cursor and a prepared statement read through the rules', async () => {
  await send('BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY');
  await send('DECLARE "My Cursor" SCROLL CURSOR FOR SELECT id, region FROM orders ORDER BY id');
  assert.deepEqual(await send('FETCH 1 "My Cursor"'), [['2', 'EU']]);
  await send('MOVE ABSOLUTE 0 IN "My Cursor"');
  assert.equal((await send('FETCH ALL IN "My Cursor"')).length, 50);
  await send('COMMIT');

  await send('PREPARE "By Id"(int) AS SELECT email FROM customers WHERE id = $1');
  assert.deepEqual(await send('EXECUTE "By Id"(1 + 1)'), [['***@example.com']]);
  await send('DEALLOCATE "By Id"');
});

test('COPY of a table becomes COPY of its guarded query', () => {
  const { sql, limited } = guardPlain('COPY events TO STDOUT WITH CSV HEADER', access);
  assert.match(sql, /^COPY \(SELECT \* FROM \( SELECT day, kind FROM shop.events \) AS events\) TO STDOUT/);
  assert.ok(limited);
});

describe('allows', () => {
  for (const sql of [
    "SET application_name = 'It''s a \\ tool'",
    "SET TIME ZONE 'Europe/Paris'",
    "SET NAMES 'UTF8'",
    'SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY',
    'SET ROLE NONE',
    'SET SESSION AUTHORIZATION DEFAULT',
    'SHOW transaction isolation level',
    'UNLISTEN *',
    'CLOSE ALL',
    'RESET ALL',
    'DISCARD ALL',
    '-- nothing',
    "SELECT c.oid::regclass::pg_catalog.text FROM pg_class c WHERE relname OPERATOR(pg_catalog.~) 'a' COLLATE pg_catalog.default",
    'SELECT format_type(atttypid, atttypmod), col_description(attrelid, attnum) FROM pg_catalog.pg_attribute LIMIT 1',
    'SELECT (information_schema._pg_expandarray(indkey)).n FROM pg_index',
    "SELECT column_name FROM information_schema.columns WHERE table_name = 'orders'",
    "SELECT current_setting(name), set_config('jit', 'off', true) FROM pg_settings LIMIT 1",
  ]) {
    test(`${sql}, without the limits of a query`, async () => {
      assert.equal(guardPlain(sql, access).limited, false);
      await send(sql);
    });
  }
});

describe('refuses', () => {
  for (const sql of [
    'DELETE FROM notes',
    'CREATE TEMP TABLE t (a int)',
    "DO 'BEGIN END'",
    'CALL fixture.change_secrets()',
    'EXPLAIN SELECT * FROM orders',
    'LISTEN secrets',
    "PREPARE TRANSACTION 'a'",
    'PREPARE p AS DELETE FROM notes',
    'EXECUTE p(ssn_of(1))',
    'DECLARE c CURSOR FOR SELECT ssn_of(1)',
    'COPY notes FROM STDIN',
    "COPY notes TO 'notes.txt'",
    'COPY (DELETE FROM notes RETURNING *) TO STDOUT',
    "SET app.tenant = '2'",
    'RESET app.tenant',
    'SHOW app.key',
    "SELECT current_setting('app.key')",
    "SELECT set_config('role', 'postgres', false)",
    'SELECT set_config(body, body, false) FROM notes',
    "SET NAMES 'SJIS'",
    'SET standard_conforming_strings = off',
    'SET client_min_messages = log',
    'SET debug_print_plan = on',
    'SET SESSION AUTHORIZATION postgres',
    "SET TRANSACTION SNAPSHOT '1'",
    'SELECT current_query()',
    "SELECT ts_stat('SELECT to_tsvector(ssn) FROM customers')",
    ...['stats', 'stats_ext', 'stat_activity', 'stat_user_tables', 'prepared_statements', 'cursors', 'sequences'].map(
      (name) => `TABLE pg_${name}`,
    ),
    'TABLE information_schema.user_mapping_options',
  ]) {
    test(sql, () => assert.throws(() => guardPlain(sql, access), { code: '42501' }));
  }
});

test('a computed name cannot read a custom setting', async () => {
  await shop.client.query("SET app.key = 'SECRET'");
  assert.deepEqual(await send("SELECT current_setting('app.' || 'key', true)"), [[null]]);
});

test("a table of the database's is not mistaken for one of information_schema", async () => {
  await shop.admin("CREATE TABLE domains AS SELECT 'example.com' AS host; GRANT SELECT ON domains TO PUBLIC");
  const { identity, ...rest } = await shop.access();
  const searching = { ...rest, identity: { ...identity, searchPath: ['shop', 'information_schema'] } };
  assert.match(guardPlain('TABLE domains', searching).sql, /shop.domains/);
  assert.match(guardPlain('TABLE tables', searching).sql, /information_schema.tables/);
});

test('a query that mixes catalogs with tables keeps its limits', () => {
  assert.ok(guardPlain('SELECT * FROM pg_am, notes', access).limited);
});

test('a statement is remembered for one trimmed schema and search path only', async () => {
  const sql = 'SELECT * FROM products';
  assert.equal(guardPlain(sql, access), guardPlain(sql, access));
  const elsewhere = { ...access, identity: { ...access.identity, searchPath: ['public'] } };
  assert.throws(() => guardPlain(sql, elsewhere), { code: '42P01' });
  const stricter = await shop.access(configWith({ hide: ['shop.products'] }));
  assert.throws(() => guardPlain(sql, stricter), { code: '42P01' });
});

test('with sql: deny, a query can read only answers', async () => {
  const denied = await shop.access(configWith({ sql: 'deny' }));
  const answers = new Map([['answer 1', 'SELECT id AS n FROM shop.products']]);
  const { sql } = guardPlain('SELECT max(a.n) FROM "answer 1" a', denied, answers);
  assert.deepEqual((await queryText(shop.client, sql)).rows, [['8']]);
  assert.throws(() => guardPlain('SELECT * FROM "answer 1", products', denied, answers), { code: '42501' });
});

test('syntax errors and over-long statements get their own codes', () => {
  assert.throws(() => guardPlain('SELEC 1', access), { code: '42601' });
  assert.throws(() => guardPlain(`SELECT '${'x'.repeat(70_000)}'`, access), { code: '54000' });
});

test('startup settings are checked, also inside options', () => {
  const check = (settings: object) => checkStartupSettings(new Map(Object.entries({ user: 'a', ...settings })));
  check({ DateStyle: 'ISO', client_encoding: "'utf-8'", options: '-c search_path=a,\\ b --lock-timeout=5 -cjit=off' });
  for (const settings of [
    { replication: 'database' },
    { client_encoding: 'SJIS' },
    { 'app.tenant': '2' },
    { options: '-c jit=off\t-c app.tenant=2' },
    { options: '--standard-conforming-strings=off' },
    { options: '-d 5' },
  ]) {
    assert.throws(() => check(settings), { code: '42501' }, JSON.stringify(settings));
  }
});

test("a parameter's type cannot make a comparison fail on an excluded row", async () => {
  await shop.admin('CREATE TABLE ledger AS SELECT unnest(ARRAY[1, -1])::bigint AS n; GRANT SELECT ON ledger TO PUBLIC');
  const filtered = await shop.access(configWith({ rows: { 'shop.ledger': 'abs(n) + n > 0' } }));
  for (const condition of ['n = $1', 'n >= $1', 'n IN ($1, $1)']) {
    await shop.client.query(guardPlain(`PREPARE p(oid) AS SELECT n FROM ledger WHERE ${condition}`, filtered).sql);
    assert.deepEqual((await queryText(shop.client, 'EXECUTE p(1)')).rows, [['1']]);
    await shop.client.query('DEALLOCATE p');
  }
});
