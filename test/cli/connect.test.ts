import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { after, before, beforeEach, test } from 'node:test';
import { targetOf, withClient } from '../../src/cli/connect.js';
import { type EmbeddedPostgres, freePort, startPostgres } from '../support/postgres.js';
import { scratchFile } from '../support/scratch.js';

let postgres: EmbeddedPostgres;
before(async () => (postgres = await startPostgres()));
after(() => postgres.stop());
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('PG')) delete process.env[name];
  process.env.PGPASSFILE = scratchFile('pgpass', '');
  chmodSync(process.env.PGPASSFILE, 0o600);
});

const databaseAt = (url: string) =>
  withClient(url, async (client) => (await client.query('SELECT current_database() AS name')).rows[0].name);

test("the PG* variables fill in what a database's name leaves out", async () => {
  const { host, port, password } = postgres;
  Object.assign(process.env, { PGHOST: host, PGPORT: port, PGUSER: 'postgres', PGPASSWORD: password });
  assert.equal(await databaseAt('template1'), 'template1');
  assert.equal(await databaseAt(''), 'postgres');
});

test('the password may come from .pgpass, and its absence is explained', async () => {
  const url = postgres.url({ password: undefined });
  await assert.rejects(databaseAt(url), /as role "postgres": it needs a password/);
  process.env.PGPASSFILE = scratchFile('pgpass', `*:${postgres.port}:*:postgres:${postgres.password}\n`);
  chmodSync(process.env.PGPASSFILE, 0o600);
  assert.equal(await databaseAt(url), 'postgres');
});

test('only sslmode=prefer goes on without TLS', async () => {
  process.env.PGSSLMODE = 'require';
  await assert.rejects(databaseAt(postgres.url()), /does not support SSL/);
  assert.equal(await databaseAt(`${postgres.url()}?sslmode=prefer`), 'postgres');
});

test('a dead server is named', async () => {
  const port = await freePort();
  await assert.rejects(
    databaseAt(postgres.url({ port })),
    new RegExp(`could not connect to 127.0.0.1:${port}.*ECONNREFUSED`),
  );
});

test('a malformed URL is refused without repeating its password', () => {
  for (const url of ['postgres://me:hunter2@db:port/x', 'mysql://me:hunter2@db/x', 'host=db password=hunter2']) {
    assert.throws(() => targetOf(url), { message: /^expected a URL such as (?!.*hunter2)/ });
  }
});
