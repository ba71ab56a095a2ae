import assert from 'node:assert/strict';
import { after, beforeEach, test } from 'node:test';
import { runSql, startPostgres } from '../support/postgres.js';
import { ask, proxyFor, valuesOf } from './support/harness.js';
import { bind, execute, parse, query, statement, SYNC } from './support/raw-client.js';

const postgres = await startPostgres();
const proxy = await proxyFor(postgres);
const { asker } = proxy;
const client = await proxy.connect();
after(() => proxy.stop().then(() => postgres.stop()));
beforeEach(() => asker.reset());

await runSql(
  postgres.url(),
  `CREATE TABLE marks (n int); CREATE SEQUENCE counter;
   CREATE FUNCTION mark() RETURNS int LANGUAGE sql AS 'INSERT INTO marks VALUES (1) RETURNING n';
   CREATE FUNCTION slow_constant() RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN 1; END'`,
);

const table = (sql: string) => `SELECT * FROM ask($q$${sql}$q$)`;

/** Each way of running an answer to its end. */
const WAYS: Record<string, (sql: string) => string[]> = {
  'when idle': (sql) => [ask(sql)],
  'in a transaction': (sql) => ['BEGIN', ask(sql)],
  'among other statements': (sql) => [`SELECT 1; ${ask(sql)}; SELECT 2`],
  'as a subquery': (sql) => [`SELECT count(t.*) FROM (${table(sql)}) t`],
  'as JSON': (sql) => [`SELECT * FROM ask_json($q$${sql}$q$)`],
  'in a cursor': (sql) => ['BEGIN', `DECLARE c CURSOR FOR ${table(sql)}`, 'MOVE ALL c'],
  'in a cursor WITH HOLD': (sql) => [`DECLARE c CURSOR WITH HOLD FOR ${table(sql)}`],
  'in a cursor WITH HOLD, in a transaction': (sql) => [
    'BEGIN',
    `DECLARE c CURSOR WITH HOLD FOR ${table(sql)}`,
    'COMMIT',
  ],
  'in COPY': (sql) => [`COPY (${table(sql)}) TO STDOUT`],
};

/** The first error's code, with the statements sent in the simple protocol and then in the extended. */
async function errorsOf(statements: string[]): Promise<(string | undefined)[]> {
  const raw = await proxy.raw();
  const extended = statements.flatMap((script) => [...script.split(';').flatMap(statement), SYNC]);
  const errors = [];
  for (const messages of [statements.map(query), extended]) {
    const replies = await raw.exchange(...messages, query('ROLLBACK'), query('CLOSE ALL'));
    errors.push(replies.find((line) => line.startsWith('E'))?.slice(2));
  }
  raw.close();
  return errors;
}

for (const [way, statementsFor] of Object.entries(WAYS)) {
  test(`an answer cannot write ${way}`, async () => {
    for (const sql of ['SELECT mark()', "SELECT nextval('counter')", 'SELECT * FROM marks FOR UPDATE']) {
      assert.deepEqual(await errorsOf(statementsFor(sql)), ['25006', '25006'], sql);
    }
    assert.deepEqual(await valuesOf(client, 'SELECT * FROM marks'), []);
  });

  test(`an answer stops at the timeout ${way}`, async () => {
    asker.limits = { ...asker.limits, timeoutMs: 50 };
    for (const sql of ['SELECT pg_sleep(60)::text', 'SELECT slow_constant()']) {
      assert.deepEqual(await errorsOf(statementsFor(sql)), ['57014', '57014'], sql);
    }
  });

  test(`an answer may reach the row limit but not pass it ${way}`, async () => {
    asker.limits = { ...asker.limits, rows: 5 };
    assert.deepEqual(await errorsOf(statementsFor('SELECT generate_series(1, 5)')), [undefined, undefined]);
    assert.deepEqual(await errorsOf(statementsFor('SELECT generate_series(1, 6)')), ['QA003', 'QA003']);
  });
}

test('the row limit is reported with its size, also to the audit log', async () => {
  asker.limits = { ...asker.limits, rows: 2 };
  await assert.rejects(client.query(ask('SELECT generate_series(1, 1e9)')), { code: 'QA003', message: /2 rows/ });
  assert.deepEqual(
    asker.outcomes.map((outcome) => 'error' in outcome && outcome.error.code),
    ['QA003'],
  );
});

test('a preview of a large answer needs only the rows that it takes', async () => {
  asker.limits = { ...asker.limits, rows: 5 };
  assert.deepEqual(await valuesOf(client, `${table('SELECT generate_series(1, 99)')} LIMIT 2`), [[1], [2]]);
});

test('a FETCH that was prepared before its cursor is confined too', async () => {
  const raw = await proxy.raw();
  await raw.exchange(parse('FETCH c', 'next'), SYNC, query(`BEGIN; DECLARE c CURSOR FOR ${table('SELECT mark()')}`));
  assert.deepEqual(await raw.exchange(bind('next'), execute(), SYNC), ['2', 'E 25006', 'Z E']);
});

test("the client's lower timeout stands, and its settings are unchanged afterwards", async () => {
  const settings = "SELECT current_setting('statement_timeout') AS a, current_setting('transaction_read_only') AS b";
  await client.query("BEGIN; SET LOCAL statement_timeout = '20s'");
  assert.deepEqual(await valuesOf(client, ask(settings)), [['20s', 'on']]);
  await client.query("SET LOCAL statement_timeout = '1h'");
  assert.deepEqual(await valuesOf(client, ask(settings)), [['30s', 'on']]);
  assert.deepEqual(await valuesOf(client, settings), [['1h', 'off']]);
  await client.query('COMMIT');
  assert.deepEqual(await valuesOf(client, settings), [['0', 'off']]);
});

test("askgate's own queries are read-only, bounded, and leave nothing behind", async () => {
  asker.work = async ({ session }) => {
    await assert.rejects(session.query('SELECT mark()'), { code: '25006' });
    await assert.rejects(session.query('SELECT pg_sleep(60)', { timeoutMs: 20 }), { code: '57014' });
    const options = { parameters: ['é', null], settings: { work_mem: '77kB' } };
    assert.deepEqual(await session.query("SELECT $1, $2, current_setting('work_mem')", options), [['é', null, '77kB']]);
  };
  for (const opening of ['SELECT 1', 'BEGIN']) {
    await client.query(opening);
    await client.query(ask('SELECT 1'));
    const left =
      "SELECT current_setting('work_mem'), (SELECT count(*) FROM pg_prepared_statements), count(*) FROM pg_cursors";
    assert.deepEqual(await valuesOf(client, left), [['4MB', '0', '0']]);
  }
  await client.query('COMMIT');
});

test("a slow model does not trip the server's idle timeouts", async () => {
  const patient = await proxy.raw();
  asker.work = () => new Promise((resolve) => setTimeout(resolve, 1500));
  const timeouts = 'SET idle_session_timeout = 1000; SET idle_in_transaction_session_timeout = 1000';
  const replies = await patient.exchange(...[timeouts, ask('SELECT 1'), `BEGIN; ${ask('SELECT 1')}`].map(query));
  assert.deepEqual(
    replies.filter((line) => /^[DE]/.test(line)),
    ['D ["1"]', 'D ["1"]'],
  );
});
