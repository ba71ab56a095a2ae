import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, beforeEach, test } from 'node:test';
import type pg from 'pg';
import { log } from '../../src/observe/log.js';
import { MAX_HELD_BYTES } from '../../src/proxy/limits.js';
import { encode, Frontend, int32, messageOf } from '../../src/wire/message.js';
import { freePort, runSql, startPostgres } from '../support/postgres.js';
import { ask, proxyFor, sendAndRead, until, valuesOf } from './support/harness.js';
import { cancelPacket, closeStatement, parse, query, type RawClient, SYNC } from './support/raw-client.js';

const postgres = await startPostgres();
const proxy = await proxyFor(postgres);
const { asker } = proxy;
after(() => proxy.stop().then(() => postgres.stop()));
beforeEach(() => asker.reset());

function cancel(client: pg.Client, port = proxy.port): Promise<string> {
  const { processID, secretKey } = client as unknown as { processID: number; secretKey: number };
  return sendAndRead(port, cancelPacket(Buffer.concat([int32(processID), int32(secretKey)])));
}

function sleeping(): Promise<void> {
  return until(
    async () => (await runSql(postgres.url(), "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")).length > 0,
  );
}

async function assertUsable(client: pg.Client): Promise<void> {
  asker.reset();
  assert.deepEqual(await valuesOf(client, ask('SELECT 1')), [[1]]);
}

const CANCELLED = { code: '57014', message: /user request/ };

test('a cancel stops an ordinary query, an answer, and a query of askgate’s own', async () => {
  const client = await proxy.connect();
  asker.work = async ({ session, comment }) => comment && session.query('SELECT pg_sleep(60)');
  for (const sql of [
    'SELECT pg_sleep(60)',
    ask('SELECT pg_sleep(60)::text'),
    "/* side */ ASK 'q'",
    "SELECT 1; /* side */ ASK 'q'",
  ]) {
    await Promise.all([assert.rejects(client.query(sql), CANCELLED), sleeping().then(() => cancel(client))]);
  }
  await assertUsable(client);
});

test('a cancel stops the model, and fails the transaction', async () => {
  const client = await proxy.connect();
  await client.query('BEGIN');
  await Promise.all([
    asker.hanging().then(() => cancel(client)),
    assert.rejects(client.query("ASK 'hang'"), CANCELLED),
  ]);
  await assert.rejects(client.query('SELECT 1'), { code: '25P02' });
  await client.query('ROLLBACK');
  await assertUsable(client);
});

test('a cancel with the wrong secret stops nothing', async () => {
  const client = await proxy.connect();
  const [hanging, asked] = [asker.hanging(), assert.rejects(client.query("ASK 'hang'"), CANCELLED)];
  const { signal } = await hanging;
  await cancel({ ...client, secretKey: 1 } as unknown as pg.Client);
  assert.equal(signal!.aborted, false);
  await Promise.all([cancel(client), asked]);
});

test('a cancel that reaches another replica still stops a query', async (t) => {
  const replica = await proxyFor(postgres);
  t.after(() => replica.stop());
  const client = await proxy.connect();
  await Promise.all([
    assert.rejects(client.query('SELECT pg_sleep(60)'), CANCELLED),
    sleeping().then(() => cancel(client, replica.port)),
  ]);
});

test('statement_timeout stops the model', async () => {
  const client = await proxy.connect();
  await client.query("SET statement_timeout = '500ms'");
  await assert.rejects(client.query("ASK 'hang'"), { code: '57014', message: /statement timeout/ });
  await client.query('RESET statement_timeout');
  await assertUsable(client);
});

test('a client that leaves stops the model, and its batch is not committed', async () => {
  await runSql(postgres.url(), 'CREATE TABLE left_behind (n int)');
  const raw = await proxy.raw();
  const hanging = asker.hanging();
  raw.send(query("INSERT INTO left_behind VALUES (1); ASK 'hang'"));
  const { signal } = await hanging;
  raw.close();
  await once(signal!, 'abort');
  assert.deepEqual(await runSql(postgres.url(), 'BEGIN; LOCK left_behind; SELECT * FROM left_behind'), []);
});

test("a fault in the asker is an internal error, not the fault's text", async (t) => {
  const logged = t.mock.method(log, 'error', () => {});
  const client = await proxy.connect();
  asker.work = () => Promise.reject(new TypeError('secret'));
  await assert.rejects(client.query("ASK 'q'"), { code: 'XX000', message: 'internal error in askgate' });
  assert.equal(logged.mock.callCount(), 1);
  await assertUsable(client);
});

test('a query that the asker makes too late is refused', async () => {
  await assertUsable(await proxy.connect());
  await assert.rejects(asker.callers[0]!.session.query('SELECT 1'), { name: 'SessionAborted' });
});

test('when Postgres restarts, sessions hear why, logins name the cause, and then it works again', async () => {
  const client = await proxy.connect();
  const [hanging, asked] = [asker.hanging(), assert.rejects(client.query("ASK 'hang'"), { code: '57P01' })];
  await hanging;
  await postgres.halt();
  await asked;
  await assert.rejects(proxy.connect(), { code: '08001', message: /could not connect .*127\.0\.0\.1.*ECONNREFUSED/ });
  await postgres.resume();
  await assertUsable(await proxy.connect());
});

test('the proxy starts while the server is down, but not on a busy port', async () => {
  await (await proxyFor(postgres, { config: { upstream: await freePort() } })).stop();
  await assert.rejects(proxyFor(postgres, { config: { listen: proxy.port } }), /could not listen on .* already in use/);
});

test('a connection cut in the middle of a result, on either side, ends only its own session', async () => {
  const bystander = await proxy.connect();
  const endless = "SELECT repeat('x', 100000) FROM generate_series(1, 90000)";
  const streaming = "FROM pg_stat_activity WHERE query LIKE '%90000%' AND pid <> pg_backend_pid()";
  for (const cut of [
    (raw: RawClient) => raw.close(),
    (raw: RawClient) =>
      runSql(postgres.url(), `SELECT pg_terminate_backend(pid) ${streaming}`).then(() => raw.socket.resume()),
  ]) {
    const raw = await proxy.raw();
    raw.send(query(ask(endless)));
    await raw.receive(1, 'T');
    await Promise.all([once(raw.socket, 'close'), cut(raw)]);
    await until(async () => (await runSql(postgres.url(), `SELECT ${streaming}`)).length === 0);
    await assertUsable(bystander);
  }
});

test('an error that quotes a huge value passes whole, or is cut where askgate has to read it', async () => {
  const client = await proxy.connect();
  const failing = "SELECT (repeat('x', 3000000) || random())::int";
  const lengthOf = (sql: string) =>
    client
      .query(sql)
      .then(String, (error: Error) => error.message)
      .then(({ length }) => length);
  assert.ok((await lengthOf(failing)) > 3_000_000);
  assert.ok((await lengthOf(ask(failing))) <= MAX_HELD_BYTES);
  await assert.rejects(client.query(ask(failing)), { code: '22P02' });
  await assertUsable(client);
});

test('a question that is prepared and never run is still reported', async () => {
  const raw = await proxy.raw();
  await raw.exchange(parse(ask('SELECT 1'), 'closed'), closeStatement('closed'), parse(ask('SELECT 2'), 'left'), SYNC);
  raw.close();
  await until(async () => asker.outcomes.length === 2);
  assert.deepEqual(asker.outcomes, [{ rows: 0 }, { rows: 0 }]);
});

test('broken framing ends only its own session', async () => {
  const bystander = await proxy.connect();
  for (const bytes of [Buffer.from('Q\xff\xff\xff\xff', 'latin1'), Buffer.from('Q\0\0\0\x01'), encode(messageOf(1))]) {
    const raw = await proxy.raw();
    raw.socket.write(bytes);
    assert.deepEqual(await raw.receive(1, 'E'), ['E 08P01']);
  }
  const raw = await proxy.raw();
  assert.deepEqual(await raw.exchange(messageOf(Frontend.Parse, Buffer.from("\0ASK 'q'\0\x7f")), SYNC), [
    'E 08P01',
    'Z I',
  ]);
  await assertUsable(bystander);
});

test('a statement past a limit is refused before the model runs', async () => {
  const client = await proxy.connect();
  for (const sql of [
    `ASK '${'x'.repeat(2 ** 21)}'`,
    `SELECT ${'('.repeat(10_000)}SELECT 1 FROM ask('q')${')'.repeat(10_000)}`,
    `SELECT FROM ${Array(33).fill("ask('q')").join()}`,
  ]) {
    await assert.rejects(client.query(sql), { code: '54000' });
  }
  assert.deepEqual(asker.questions, []);
  await assertUsable(client);
});

test('a long chain of operators around ASK is refused, with or without parsing it', async () => {
  const client = await proxy.connect();
  const chain = (terms: number) => client.query(`SELECT 1${'+1'.repeat(terms)} FROM ask('SELECT 1')`);
  await assert.rejects(chain(40_000), { code: '54000', message: /65536 characters/ });
  await assert.rejects(chain(5000), { message: /nested too deeply|stack depth/ });
  await assertUsable(client);
});

test('a shutdown closes idle sessions at once, and waits for a transaction', async () => {
  const draining = await proxyFor(postgres, { limits: { drainMs: 60_000 } });
  const [idle, busy] = [await draining.raw(), await draining.raw()];
  await busy.exchange(query('BEGIN'));
  const stopped = draining.stop();
  assert.deepEqual(await idle.receive(1, 'E'), ['E 57P01']);
  await assert.rejects(draining.connect(), { code: 'ECONNREFUSED' });
  assert.ok((await busy.exchange(query(ask('SELECT 1')))).includes('C SELECT 1'));
  busy.send(query('COMMIT'));
  assert.deepEqual(await busy.receive(1, 'E'), ['C COMMIT', 'Z I', 'E 57P01']);
  await stopped;
});

test('a shutdown ends a transaction that outlasts its patience', async () => {
  const draining = await proxyFor(postgres, { limits: { drainMs: 50 } });
  const busy = await draining.raw();
  await busy.exchange(query('BEGIN'));
  assert.deepEqual((await Promise.all([busy.receive(1, 'E'), draining.stop()]))[0], ['E 57P01']);
});
