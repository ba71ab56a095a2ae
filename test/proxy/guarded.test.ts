import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { after, beforeEach, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { to as copyTo } from 'pg-copy-streams';
import Cursor from 'pg-cursor';
import postgresJs from 'postgres';
import { queryText } from '../../src/db/pg-session.js';
import { Frontend, int16, int32, messageOf } from '../../src/wire/message.js';
import { CASES, CONFIG, startShop } from '../guard/fixture/shop.js';
import { ask, proxyFor, valuesOf } from './support/harness.js';
import { bind, closeStatement, describePortal, execute, parse, query, statement, SYNC } from './support/raw-client.js';

const ANALYST = { user: 'guard_analyst', password: 'secret' };
const FIXTURE_RULES = { roles: CONFIG.roles };
const rules = (analyst: object) => ({ roles: { guard_analyst: analyst } });
const HIDE_SSN = rules({ hide: ['shop.customers.ssn'] });
const MASK_SSN = rules({ mask: { 'shop.customers.ssn': "'masked'" } });
const FIRST_SSN = 'SELECT ssn FROM customers WHERE id = 1';

const shop = await startShop("CREATE ROLE visitor LOGIN PASSWORD 'secret'");
const proxy = await proxyFor(shop.server, { config: FIXTURE_RULES, isGuarded: true });
const client = await proxy.connect(ANALYST);
after(() => proxy.stop().then(() => shop.stop()));
beforeEach(() => {
  proxy.reload(FIXTURE_RULES);
  proxy.denials.length = 0;
});

for (const { id, name, sql, expect, columns, rowCount, rows } of CASES) {
  test(`${id}, in both protocols: ${name}`, async () => {
    const asText = { getTypeParser: () => (value: string) => value };
    const simple = () => client.query({ text: sql, rowMode: 'array', types: asText });
    for (const run of [simple, () => queryText(client, sql)]) {
      if (expect === 'deny') {
        await assert.rejects(run, (error: Error & { code: string }) => {
          return /^(42|0A|QA003)/.test(error.code) && !error.message.includes('SECRET');
        });
        continue;
      }
      const result = await run();
      assert.deepEqual([result.fields.map((field) => field.name), result.rows.length], [columns, rowCount]);
      if (rows) assert.deepEqual(result.rows, rows);
    }
  });
}

test('parameters, cursors, COPY and PREPARE all see the mask', async () => {
  const masked = [['***@example.com']];
  assert.deepEqual(await valuesOf(client, 'SELECT email FROM customers WHERE id = $1', [1]), masked);
  assert.deepEqual(await valuesOf(client, 'BEGIN; DECLARE c CURSOR FOR SELECT email FROM customers; FETCH c'), masked);
  await client.query('COMMIT; PREPARE p(int) AS SELECT email FROM customers WHERE id = $1');
  assert.deepEqual(await valuesOf(client, 'EXECUTE p(1)'), masked);
  await client.query('DEALLOCATE p');
  assert.doesNotMatch(await text(client.query(copyTo('COPY customers TO STDOUT'))), /SECRET/);
  const cursor = client.query(new Cursor('SELECT email FROM customers WHERE id > $1', [0], { rowMode: 'array' }));
  assert.deepEqual(await cursor.read(1), masked);
  await cursor.close();
});

test('postgres.js connects, looks up types and runs transactions', async () => {
  const sql = postgresJs(proxy.url(ANALYST), { max: 1 });
  const rows = await sql.begin(
    'isolation level repeatable read',
    (tx) => tx`SELECT tags FROM products WHERE id = ${1}`,
  );
  assert.deepEqual([...rows], [{ tags: ['t1', 'all'] }]);
  await sql.end();
});

test('settings and transactions work in any order that Postgres allows', async () => {
  for (const sql of ['BEGIN', 'SET TRANSACTION ISOLATION LEVEL SERIALIZABLE', 'SELECT 1', '', 'END', 'DISCARD ALL']) {
    await client.query(sql);
  }
  await assert.rejects(client.query('BEGIN; SELECT * FROM payroll'), { code: '42P01' });
  await assert.rejects(client.query('SELECT 1'), { code: '25P02' });
  await assert.rejects(client.query('ROLLBACK; SELECT * FROM payroll'), { code: '42P01' });
});

test('the SQL around ask() is guarded, and the answer is not guarded twice', async () => {
  const around = (select: string) => valuesOf(client, `SELECT ${select} FROM ask('SELECT * FROM orders') a`);
  assert.deepEqual(await around('count(a.id)::int'), [[50]]);
  await assert.rejects(around('(SELECT max(salary) FROM payroll)'), { code: '42P01' });
  assert.deepEqual(await valuesOf(client, 'SELECT * FROM ask_json($1)', ['SELECT 1 AS n']), [[{ n: 1 }]]);
  assert.deepEqual(await valuesOf(client, "SELECT sql FROM ask_explain('q'), ask_examples() LIMIT 1"), [['q']]);
});

test('sql: deny leaves ASK, and wrappers around it', async () => {
  proxy.reload(rules({ sql: 'deny' }));
  await assert.rejects(client.query('SELECT * FROM products'), { code: '42501', hint: /ASK/ });
  assert.equal((await client.query(ask('SELECT * FROM products'))).rowCount, 8);
  assert.equal((await client.query("SELECT t.id FROM ask('SELECT * FROM products') t LIMIT 2")).rowCount, 2);
});

test('sql: passthrough leaves plain SQL alone, and ASK under the rules', async () => {
  proxy.reload(rules({ hide: ['shop.customers.ssn'], sql: 'passthrough' }));
  assert.deepEqual(await valuesOf(client, FIRST_SSN), [['SECRET-1001']]);
  await assert.rejects(client.query(ask(FIRST_SSN)), { code: '42703' });
});

test('plain SQL is held to the limits on rows, cost and time', async () => {
  proxy.reload(rules({ sql: 'guarded', limits: { rows: 10, cost: 5000, timeout: '300ms' } }));
  await assert.rejects(client.query('SELECT * FROM orders'), { code: 'QA003', message: /10 rows/ });
  await assert.rejects(text(client.query(copyTo('COPY orders TO STDOUT'))), { code: 'QA003' });

  const series = 'SELECT count(*)::int FROM generate_series(1, $1::int)';
  assert.deepEqual(await valuesOf(client, series, [9]), [[9]]);
  await assert.rejects(valuesOf(client, series, [1e8]), { code: 'QA003', message: /cost/ });
  await client.query(`PREPARE series AS ${series}`);
  await assert.rejects(client.query('EXECUTE series(100000000)'), { code: 'QA003', message: /cost/ });

  const endless = 'WITH RECURSIVE r AS (SELECT 1 AS n UNION ALL SELECT n FROM r) SELECT count(*) FROM r';
  await client.query(`SET statement_timeout = 0; PREPARE endless AS ${endless}`);
  for (const sql of [endless, 'EXECUTE endless', `DECLARE held CURSOR WITH HOLD FOR ${endless}`]) {
    await assert.rejects(client.query(sql), { code: '57014' }, sql);
  }
  assert.deepEqual(
    proxy.denials.map(({ code }) => code),
    ['QA003', 'QA003', 'QA003', 'QA003'],
  );
});

test('the cost of an answer is checked with the values that are bound to it', async () => {
  proxy.reload(rules({ limits: { cost: 5000 } }));
  const series = "SELECT * FROM ask('SELECT count(*)::int FROM generate_series(1, $1::int)', $1)";
  assert.deepEqual(await valuesOf(client, series, [9]), [[9]]);
  await assert.rejects(valuesOf(client, series, [1e8]), { code: 'QA003', message: /cost/ });
});

test('counting rows changes neither the columns nor their order', async () => {
  for (const sql of [
    'SELECT id AS n, id AS n, title AS entry, price AS limited, NULL, ROW(1, 2), p FROM products p ORDER BY price DESC',
    'SELECT FROM products',
    "VALUES ('a'), ('b')",
  ]) {
    const [guarded, direct] = [await queryText(client, sql), await queryText(shop.client, sql)];
    const shapes = [guarded, direct].map(({ fields }) => fields.map((f) => [f.name, f.dataTypeID, f.dataTypeModifier]));
    assert.deepEqual([shapes[0], guarded.rows], [shapes[1], direct.rows]);
  }
});

test('EXECUTE cannot run a FETCH, nor a statement that was swapped after Bind', async () => {
  const raw = await proxy.raw(ANALYST);
  await raw.exchange(parse('FETCH c', 'next'), parse('SELECT 1', 'one'), SYNC);
  assert.deepEqual(await raw.exchange(query('EXECUTE next')), ['E 0A000', 'Z I']);
  const swap = [closeStatement('one'), parse('FETCH c', 'one')];
  assert.deepEqual((await raw.exchange(parse('EXECUTE one'), bind(), ...swap, execute(), SYNC)).at(-2), 'E 26000');
});

test('a denial is audited with who sent it', async () => {
  await assert.rejects(client.query('/* ann */ DELETE FROM orders'), { code: '42501' });
  const who = { database: 'postgres', loginRole: 'guard_analyst', role: 'guard_analyst', address: '127.0.0.1' };
  const what = {
    comment: '/* ann */',
    sql: '/* ann */ DELETE FROM orders',
    code: '42501',
    reason: 'permission denied for DELETE',
  };
  assert.deepEqual(proxy.denials, [{ ...who, ...what, applicationName: undefined }]);
});

test('fast-path calls, startup settings and replication are refused', async () => {
  const raw = await proxy.raw(ANALYST);
  const VERSION_OID = 89;
  raw.send(messageOf(Frontend.FunctionCall, int32(VERSION_OID), int16(0), int16(0), int16(0)));
  assert.deepEqual(await raw.receive(), ['E 42501', 'Z I']);
  await assert.rejects(proxy.connect(ANALYST, { options: '-c app.tenant=7' }), {
    code: '42501',
    message: /app.tenant/,
  });
  await assert.rejects(proxy.connect({}, { replication: 'database' } as object), { message: /replication/ });
});

test('a statement too large to check is refused, not passed', async () => {
  await assert.rejects(client.query(`${FIRST_SSN} -- ${'x'.repeat(2 ** 21)}`), { code: '54000' });
  await assert.rejects(client.query('SELECT $1::text', ['x'.repeat(2 ** 21)]), { code: '54000' });
  assert.deepEqual(await valuesOf(client, 'SELECT 1'), [[1]]);
});

test('an unlisted role can be kept out, also from a session it has open', async () => {
  const visitor = await proxy.connect({ user: 'visitor', password: 'secret' });
  await visitor.query('SELECT 1');
  proxy.reload({ ...FIXTURE_RULES, unlisted_roles: 'deny' });
  await assert.rejects(visitor.query('SELECT 1'), { code: '42501' });
  await assert.rejects(proxy.connect({ user: 'visitor', password: 'secret' }), { code: '42501' });
});

test('SET ROLE brings the rules at once, and RESET ROLE lifts them from a superuser', async () => {
  const admin = await proxy.connect();
  await assert.rejects(admin.query('SET ROLE guard_analyst; SELECT * FROM shop.payroll'), { code: '42P01' });
  const raw = await proxy.raw();
  const replies = await raw.exchange(...statement('SET ROLE guard_analyst'), ...statement('TABLE shop.payroll'), SYNC);
  assert.deepEqual(replies.slice(-2), ['E 42P01', 'Z I']);
  await admin.query('SET ROLE guard_analyst');
  assert.equal((await valuesOf(admin, 'RESET ROLE; SELECT * FROM shop.payroll')).length, 2);
});

test('a GRANT of a restricted role reaches an open session', async () => {
  const visitor = await proxy.connect({ user: 'visitor', password: 'secret' });
  await shop.admin('GRANT guard_analyst TO visitor');
  await sleep(1100);
  await assert.rejects(visitor.query('SELECT * FROM shop.payroll'), { code: '42P01' });
  await shop.admin('REVOKE guard_analyst FROM visitor');
});

test('a reload reaches statements that were prepared before there were any rules', async () => {
  proxy.reload({});
  const early = await proxy.connect(ANALYST);
  await early.query(`SELECT 1; PREPARE typed(int) AS SELECT ssn FROM customers WHERE id = $1`);
  const runs = [
    () => early.query({ name: 'plain', text: 'SELECT ssn FROM customers WHERE id = $1', values: [1] }),
    () => early.query({ name: 'asked', text: ask(FIRST_SSN) }),
    () => early.query('EXECUTE typed(1)'),
  ];
  const assertAll = async (ssn: string) => {
    for (const run of runs) assert.deepEqual((await run()).rows, [{ ssn }]);
  };
  await assertAll('SECRET-1001');
  proxy.reload(MASK_SSN);
  await assertAll('masked');
  proxy.reload(HIDE_SSN);
  for (const run of runs) await assert.rejects(run, { code: '42703' });
  proxy.reload({});
  await assertAll('SECRET-1001');
});

test('a reload ends open cursors, portals and the unnamed statement', async () => {
  for (const before of [{}, rules({ sql: 'guarded' })]) {
    proxy.reload(before);
    const raw = await proxy.raw(ANALYST);
    await raw.exchange(query(`DECLARE held CURSOR WITH HOLD FOR ${FIRST_SSN}`), query('BEGIN'), query('SAVEPOINT s'));
    await raw.exchange(parse(FIRST_SSN), bind('', 'open'), parse('ROLLBACK', 'undo'), SYNC);
    proxy.reload(HIDE_SSN);
    assert.deepEqual(await raw.exchange(execute('open'), SYNC), ['E 34000', 'Z E']);
    assert.deepEqual(await raw.exchange(bind('undo', 'u'), execute('u'), SYNC), ['2', 'C ROLLBACK', 'Z I']);
    assert.match((await raw.exchange(bind(), execute(), SYNC))[0]!, /^E (26000|42703)/);
    assert.deepEqual((await raw.exchange(query('FETCH held'))).slice(-2), ['E 34000', 'Z I']);
  }
});

test('a reload that changes the columns is an error for a driver that does not look again', async () => {
  proxy.reload({});
  const raw = await proxy.raw(ANALYST);
  await raw.exchange(parse('SELECT * FROM customers LIMIT 1', 's'), bind('s'), describePortal(), execute(), SYNC);
  proxy.reload(HIDE_SSN);
  assert.deepEqual(await raw.exchange(bind('s'), execute(), SYNC), ['2', 'E 0A000', 'Z I']);
});

test('a failed Parse, or a long name, does not hide which statement the server holds', async () => {
  proxy.reload(rules({ sql: 'guarded' }));
  const raw = await proxy.raw(ANALYST);
  const long = 'x'.repeat(63);
  await raw.exchange(parse(FIRST_SSN, `${long}a`), SYNC, parse('SELECT 1', `${long}b`), SYNC);
  proxy.reload(HIDE_SSN);
  assert.deepEqual(await raw.exchange(bind(`${long}b`), execute(), SYNC), ['E 42703', 'Z I']);
});
