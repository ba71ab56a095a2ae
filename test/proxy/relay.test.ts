import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import { runSql, startPostgres } from '../support/postgres.js';
import { ask, proxyFor, until, valuesOf } from './support/harness.js';
import { query } from './support/raw-client.js';

const postgres = await startPostgres({ settings: { wal_level: 'logical' } });
const proxy = await proxyFor(postgres);
const client = await proxy.connect();
after(() => proxy.stop().then(() => postgres.stop()));

const MEGABYTE = 2 ** 20;
const md5 = () => createHash('md5');

test('without role rules, ordinary traffic causes no query of its own', async () => {
  const quiet = await proxy.connect();
  const notices: string[] = [];
  // At this level the server tells the client of every statement that it runs.
  await quiet.query("SET log_statement = 'all'; SET client_min_messages = log");
  quiet.on('notice', ({ message }) => notices.push(message!));
  const statements = ['SET ROLE NONE', "SELECT 'I ask (you)' AS ask", 'SELECT $1::int FETCH FIRST ROW ONLY'];
  for (const text of statements) await quiet.query(text, text.includes('$1') ? [1] : []);
  assert.deepEqual(
    notices.map((notice) => notice.replace(/^[^:]*: /, '')),
    statements,
  );
});

test('a notification reaches an idle client', async () => {
  await client.query('LISTEN news');
  const notified = once(client, 'notification');
  await runSql(postgres.url(), "NOTIFY news, 'hello'");
  assert.equal((await notified)[0].payload, 'hello');
});

test('COPY carries every byte, both ways', async () => {
  const lines = Array.from({ length: 2000 }, (_, n) => `${n}\t${'ASK ?'.repeat(n)}\n`);
  await client.query('CREATE TEMP TABLE bulk (n int, body text)');
  await pipeline(Readable.from(lines), client.query(copyFrom('COPY bulk FROM STDIN')));
  const hash = md5();
  for await (const chunk of client.query(copyTo('COPY (SELECT * FROM bulk ORDER BY n) TO STDOUT'))) hash.update(chunk);
  assert.equal(hash.digest('hex'), md5().update(lines.join('')).digest('hex'));
});

test('a huge parameter, statement and value pass, also in a session with a prepared ASK', async () => {
  await client.query({ name: 'asked', text: ask('SELECT 1') });
  const big = 'ask '.repeat(2 * MEGABYTE);
  assert.deepEqual(await valuesOf(client, 'SELECT md5($1)', [big]), [[md5().update(big).digest('hex')]]);
  assert.ok((await valuesOf(client, `SELECT '${big}'`))[0]![0] === big);
});

test('a reader that stalls holds up the server, and no other session', async () => {
  const stalled = await proxy.raw();
  stalled.send(query(ask("SELECT repeat('x', 100000) AS stalls FROM generate_series(1, 100000)")));
  const blocked = "SELECT FROM pg_stat_activity WHERE wait_event = 'ClientWrite' AND query ~ 'stalls'";
  await until(async () => (await client.query(blocked)).rowCount === 1);
  await sleep(300);
  const before = process.memoryUsage().arrayBuffers;
  await sleep(300);
  assert.ok(process.memoryUsage().arrayBuffers - before < 8 * MEGABYTE);

  stalled.close();
  await until(async () => (await client.query(blocked)).rowCount === 0);
});

test('a server that does not read holds up the client', async () => {
  const writer = await proxy.raw();
  writer.send(query('SELECT pg_sleep(3)'));
  writer.send(query(`SELECT '${'x'.repeat(64 * MEGABYTE)}'`));
  await sleep(500);
  assert.ok(writer.socket.writableLength > 0);
  writer.close();
});

test('a replication connection passes', async () => {
  const replica = await proxy.connect({}, { replication: 'database' } as object);
  assert.equal((await replica.query('IDENTIFY_SYSTEM')).rows[0].dbname, 'postgres');
});

test('sessions that ask at once each get their own rows', async () => {
  proxy.asker.work = ({ session }) => session.query('SELECT 1');
  const askMany = async (id: number) => {
    const own = await proxy.connect();
    for (let n = 0; n < 10; n++) assert.deepEqual(await valuesOf(own, 'ASK $1', [`SELECT ${id}, ${n}`]), [[id, n]]);
  };
  await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map(askMany));
});
