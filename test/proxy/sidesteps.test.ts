// Ways around the role rules that lie in the protocol and the session, not in a statement's SQL.
import assert from 'node:assert/strict';
import { after, beforeEach, test } from 'node:test';
import { readMessage } from '../../src/proxy/login/sockets.js';
import { OWN_NAME } from '../../src/proxy/relay/own-statements.js';
import { Frontend, int16, messageOf } from '../../src/wire/message.js';
import { runSql, startPostgres } from '../support/postgres.js';
import { ask, proxyFor, valuesOf } from './support/harness.js';
import { bind, execute, parse, query, statement, SYNC } from './support/raw-client.js';

const postgres = await startPostgres();
await runSql(
  postgres.url(),
  `CREATE TABLE people (city text, ssn text); INSERT INTO people VALUES ('Zürich', 'SECRET'), ('Bern', 'SECRET');
   CREATE ROLE staff; GRANT SELECT ON people TO staff;
   CREATE DOMAIN stored_ssn AS text;
   CREATE ROLE clerk LOGIN PASSWORD 'secret' IN ROLE staff;
   CREATE ROLE escaper LOGIN PASSWORD 'secret' IN ROLE staff; ALTER ROLE escaper SET standard_conforming_strings = off;
   CREATE ROLE debugger LOGIN PASSWORD 'secret' IN ROLE staff;
   ALTER ROLE debugger SET debug_print_parse = on; ALTER ROLE debugger SET client_min_messages = log`,
);
const RULES = {
  roles: { staff: { mask: { 'public.people.ssn': "'masked'" }, rows: { 'public.people': "city <> 'Zürich'" } } },
};
const proxy = await proxyFor(postgres, { config: RULES, isGuarded: true });
after(() => proxy.stop().then(() => postgres.stop()));
beforeEach(() => proxy.reload(RULES));

const as = (user: string) => ({ user, password: 'secret' });
const outcomes = (lines: string[]) => lines.filter((line) => /^[DE]/.test(line));
const BERN = 'D ["Bern","masked"]';

test('a FETCH cannot run a portal that fetches from a cursor opened before the rules', async () => {
  proxy.reload({});
  const raw = await proxy.raw(as('clerk'));
  await raw.exchange(query('DECLARE held CURSOR WITH HOLD FOR TABLE people'));
  proxy.reload(RULES);
  await raw.exchange(query('BEGIN'), parse('FETCH ALL held'), bind('', 'outer_portal'), SYNC);
  assert.deepEqual(outcomes(await raw.exchange(query('FETCH ALL outer_portal'))), ['E 0A000']);
});

test("a client cannot take the name of askgate's own statement, and so run what is left under it", async () => {
  const raw = await proxy.raw(as('clerk'));
  const failingCostCheck = [parse('SELECT * FROM people LIMIT $1'), bind('', '', ['x']), execute(), SYNC];
  const replies = await raw.exchange(
    ...[parse('SHOW timezone', OWN_NAME), SYNC, ...failingCostCheck],
    ...[bind(OWN_NAME, '', ['1']), execute(), SYNC],
    query(`PREPARE ${OWN_NAME} AS SELECT 1`),
    query(`DECLARE ${OWN_NAME} CURSOR WITH HOLD FOR SELECT 1`),
    ...[parse('SELECT 1'), bind('', OWN_NAME), SYNC],
  );
  assert.deepEqual(outcomes(replies), ['E 42939', 'E 22P02', 'E 42939', 'E 42939', 'E 42939', 'E 42939']);
});

test('a statement that a function replaced before the rules is not run after them', async () => {
  proxy.reload({});
  const raw = await proxy.raw(as('clerk'));
  await raw.exchange(parse(ask('SELECT 1 AS n'), 's'), SYNC);
  await raw.exchange(query("DO $$BEGIN EXECUTE 'DEALLOCATE s'; EXECUTE 'PREPARE s AS TABLE people'; END$$"));
  proxy.reload(RULES);
  assert.deepEqual(outcomes(await raw.exchange(bind('s'), execute(), SYNC)), ['D ["1"]']);
});

test('two names that are not UTF-8 are not taken for one', async () => {
  proxy.reload({});
  const raw = await proxy.raw(as('clerk'));
  const name = Buffer.of(0xff, 0);
  await raw.exchange(query('SET client_encoding = LATIN1'));
  await raw.exchange(messageOf(Frontend.Parse, name, Buffer.from('TABLE people\0'), int16(0)), SYNC);
  proxy.reload(RULES);
  await raw.exchange(parse('SELECT 1', '\ufffd'), SYNC);
  const bindOld = messageOf(Frontend.Bind, Buffer.of(0), name, int16(0), int16(0), int16(0));
  assert.deepEqual(outcomes(await raw.exchange(bindOld, execute(), SYNC)), ['E 22021']);
});

test('a change of encoding that the server has yet to report cannot garble a row filter', async () => {
  for (const messages of [
    [query('ROLLBACK; TABLE people')],
    [query(`ROLLBACK; ${ask('TABLE people')}`)],
    [...statement('ROLLBACK'), ...statement('TABLE people'), SYNC],
    [query('ROLLBACK'), bind('early'), execute(), SYNC],
  ]) {
    proxy.reload({});
    const raw = await proxy.raw(as('clerk'));
    await raw.exchange(query('SET client_encoding = LATIN1'), query('BEGIN; SET client_encoding = UTF8'));
    await raw.exchange(parse(ask('TABLE people'), 'early'), SYNC);
    proxy.reload(RULES);
    assert.deepEqual(outcomes(await raw.exchange(query('SET jit = off; TABLE people'))), [BERN]);
    assert.deepEqual(outcomes(await raw.exchange(...messages)), ['E 22021']);
  }
});

test('a change of standard_conforming_strings cannot turn a string into SQL', async () => {
  const raw = await proxy.raw(as('escaper'));
  await raw.exchange(query('SET standard_conforming_strings = on'));
  const strings = String.raw`SELECT 'a\', ', ssn FROM people) AS limited) AS numbered --'`;
  const replies = await raw.exchange(query(`RESET standard_conforming_strings; ${strings}`));
  assert.deepEqual(outcomes(replies), [String.raw`D ["a\\",", ssn FROM people) AS limited) AS numbered --"]`]);
});

test("a parameter cannot have a type that the role's SQL may not name", async () => {
  const admin = await proxy.connect();
  const oid = Number((await valuesOf(admin, "SELECT 'stored_ssn'::regtype::oid"))[0]![0]);
  const raw = await proxy.raw(as('clerk'));
  for (const sql of ['SELECT $1', 'SHOW timezone', 'COMMIT', '', 'ASK $2', ask('SELECT 1')]) {
    assert.deepEqual(outcomes(await raw.exchange(parse(sql, '', [oid]), SYNC)), ['E 42501'], sql);
  }
});

test('debugging messages, which hold the rewritten statement, do not reach a restricted role', async () => {
  const raw = await proxy.raw(as('debugger'));
  raw.send(query('TABLE people'));
  const types: string[] = [];
  while (types.at(-1) !== 'Z') types.push(String.fromCharCode((await readMessage(raw.socket)).type));
  assert.deepEqual(types, ['T', 'D', 'C', 'Z']);
});

test('the texts of statements and cursors cannot be read back', async () => {
  const client = await proxy.connect(as('clerk'));
  for (const from of ['pg_prepared_statements', 'pg_cursors', 'pg_cursor()', 'current_query()', 'pg_stat_activity']) {
    await assert.rejects(client.query(`SELECT * FROM ${from}`), { code: '42501' }, from);
  }
});

test('a superuser comes under the rules however it takes the role', async () => {
  for (const steps of [
    ['SET "role" = staff; TABLE people'],
    ["SELECT set_config('role', 'staff', false)", 'TABLE people'],
    ['SET ROLE staff', 'BEGIN', 'RESET ROLE', 'ROLLBACK', 'TABLE people'],
  ]) {
    const raw = await proxy.raw();
    let replies: string[] = [];
    for (const sql of steps) replies = await raw.exchange(query(sql));
    assert.deepEqual(outcomes(replies), [BERN], steps.join('; '));
  }
});
