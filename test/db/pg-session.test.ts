import assert from 'node:assert/strict';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import type pg from 'pg';
import { pgSession } from '../../src/db/pg-session.js';
import type { Session } from '../../src/db/session.js';
import { connect, type EmbeddedPostgres, runSql, startPostgres } from '../support/postgres.js';

let postgres: EmbeddedPostgres;
let client: pg.Client;
let session: Session;

before(async () => {
  postgres = await startPostgres();
  await runSql(postgres.url(), 'CREATE TABLE notes (body text)');
});
after(() => postgres.stop());
beforeEach(async () => {
  client = await connect(postgres.url());
  session = pgSession(client);
});
afterEach(() => client.end());

test('values come back as text, and parameters are bound', async () => {
  const rows = await session.query('SELECT 1, true, NULL, $1::text', { parameters: ["naïve'; --"] });
  assert.deepEqual(rows, [['1', 't', null, "naïve'; --"]]);
});

test('writes and second statements are refused', async () => {
  await assert.rejects(session.query("INSERT INTO notes VALUES ('x')"), { name: 'PgError', code: '25006' });
  await assert.rejects(session.query('COMMIT; DELETE FROM notes'), { name: 'PgError', code: '42601' });
});

test("a failed query leaves the client's transaction open, writable and with its work", async () => {
  await client.query("BEGIN; INSERT INTO notes VALUES ('first')");
  await assert.rejects(session.query('DELETE FROM notes'), { name: 'PgError', code: '25006' });
  await client.query("INSERT INTO notes VALUES ('second')");
  assert.deepEqual(await session.query('SELECT count(*) FROM notes'), [['2']]);
});

test('settings hold for one query', async () => {
  assert.deepEqual(await session.query('SHOW search_path', { settings: { search_path: 'other' } }), [['other']]);
  assert.deepEqual(await session.query('SHOW search_path'), [['"$user", public']]);
});

test('a timeout lowers statement_timeout and never raises it', async () => {
  await assert.rejects(session.query('SELECT pg_sleep(30)', { timeoutMs: 50 }), { name: 'PgError', code: '57014' });
  await client.query("SET statement_timeout = '1min'");
  assert.deepEqual(await session.query('SHOW statement_timeout', { timeoutMs: 600_000 }), [['1min']]);
  assert.deepEqual(await session.query('SHOW statement_timeout', { timeoutMs: 5000 }), [['5s']]);
});

test('a failed transaction aborts the session', async () => {
  await assert.rejects(client.query('BEGIN; SELECT 1 / 0'));
  await assert.rejects(session.query('SELECT 1'), { name: 'SessionAborted', code: '25P02' });
});

test('a server that stops aborts the session, and serves the same data when it resumes', async () => {
  await postgres.halt();
  await assert.rejects(session.query('SELECT 1'), { name: 'SessionAborted' });
  await postgres.resume();
  assert.deepEqual(await runSql(postgres.url(), 'SELECT body FROM notes'), []);
});
