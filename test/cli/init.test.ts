import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { parseConfigText } from '../../src/config/load.js';
import { runCli } from '../support/cli.js';
import { type EmbeddedPostgres, runSql, startPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';

const APPLICATION = `
  CREATE TABLE schema_migrations (version text PRIMARY KEY);
  CREATE TABLE users (id int PRIMARY KEY, password_digest text, token_count int, deleted_at timestamp);
  CREATE TABLE orders (id int PRIMARY KEY, user_id int, status int);
  CREATE TABLE "Odd: #name" ("isDeleted" boolean, "apiKey" text);
  CREATE TABLE "two
unlisted_roles: deny" (status int);
  INSERT INTO orders SELECT id, id, id % 2 * 3 FROM generate_series(1, 20) AS id;
  CREATE ROLE reader LOGIN PASSWORD 'reader';
  ANALYZE`;

const cwd = scratchFolder();
const draft = () => readFileSync(path.join(cwd, 'askgate.yaml'), 'utf8');

let postgres: EmbeddedPostgres;
before(async () => {
  postgres = await startPostgres();
  await runSql(postgres.url(), APPLICATION);
  const { code, stderr } = await runCli(['init', postgres.url()], { cwd });
  assert.equal(code, 0, stderr);
});
after(() => postgres.stop());

test('the draft skips framework tables, filters soft deletes and names undeclared joins', () => {
  const { tables, upstream, unlisted_roles } = parseConfigText(draft(), 'askgate.yaml').config;
  assert.equal(tables['public.schema_migrations']?.skip, true);
  assert.equal(tables['public.users']?.filter, 'deleted_at IS NULL');
  assert.equal(tables['public."Odd: #name"']?.filter, '"isDeleted" IS NOT TRUE');
  assert.deepEqual(tables['public.orders']?.joins, { user_id: 'public.users.id' });
  assert.deepEqual(upstream.address, { host: postgres.host, port: postgres.port });
  assert.equal(unlisted_roles, 'allow');
  assert.ok(!draft().includes(postgres.password));
});

test('the draft passes check', async () => {
  const { code, stdout, stderr } = await runCli(['check', postgres.url()], { cwd });
  assert.equal(code, 0, stdout + stderr);
});

test('uncommented, it labels the values that occur and hides the secrets', () => {
  const uncommented = draft()
    .replace(/^( +)# /gm, '$1')
    .replace(/^# (roles:| {2}ROLE:| {4})/gm, '$1');
  const { tables, roles } = parseConfigText(uncommented, 'askgate.yaml').config;
  assert.deepEqual(tables['public.orders']?.values, { status: { 0: 'LABEL', 3: 'LABEL' } });
  assert.deepEqual(roles.ROLE?.hide, ['public."Odd: #name"."apiKey"', 'public.users.password_digest']);
});

test('it never overwrites a file', async () => {
  const other = scratchFolder({ 'askgate.yaml': '# Mine.\n' });
  const { code, stderr } = await runCli(['init', postgres.url()], { cwd: other });
  assert.equal(code, 1);
  assert.match(stderr, /already exists/);
  assert.equal(readFileSync(path.join(other, 'askgate.yaml'), 'utf8'), '# Mine.\n');
});

test('a role that can read nothing is told so', async () => {
  const { stderr } = await runCli(['init', postgres.url({ user: 'reader', password: 'reader' })]);
  assert.match(stderr, /role "reader" can read no table/);
});
