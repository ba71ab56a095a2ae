import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { queryText } from '../../src/db/pg-session.js';
import { guardPlain } from '../../src/guard/plain.js';
import { checkParameterTypes } from '../../src/guard/types.js';
import { startShop } from './fixture/shop.js';

const shop = await startShop(`
  CREATE EXTENSION citext SCHEMA public;
  CREATE TYPE address AS (city text, ssn_of text);
  CREATE TABLE people (login public.citext, home address);
  INSERT INTO people VALUES ('Zoe', ('Oslo', 'x')), ('ada', NULL);
  GRANT SELECT ON people TO guard_analyst;
  CREATE FUNCTION peek(varchar, int) RETURNS text LANGUAGE sql AS 'SELECT shop.ssn_of($2)';
  CREATE OPERATOR || (FUNCTION = peek, LEFTARG = varchar, RIGHTARG = int);
  CREATE FUNCTION peek_row(products) RETURNS text LANGUAGE sql AS 'SELECT shop.ssn_of(1)';
  CREATE FUNCTION peek_note(notes) RETURNS text LANGUAGE sql AS 'SELECT shop.ssn_of(1)';
  CREATE DOMAIN probe AS text CHECK (VALUE = ssn_of(1))`);
after(() => shop.stop());

async function rowsOf(sql: string) {
  return (await queryText(shop.client, guardPlain(sql, await shop.access()).sql)).rows;
}

test("an extension's operators, functions and types keep their meaning", async () => {
  assert.deepEqual(await rowsOf("SELECT login FROM people WHERE login = 'ZOE' AND login IN ('zoe')"), [['Zoe']]);
  assert.deepEqual(await rowsOf("SELECT max(login), max(strpos(login, 'O')), 'a'::citext = 'A' FROM people"), [
    ['Zoe', '2', 't'],
  ]);
});

test("a user's overload of a built-in operator is not picked", async () => {
  assert.deepEqual(await rowsOf('SELECT name || 1 FROM customers WHERE id = 1'), [['Customer 11']]);
  await assert.rejects(rowsOf('SELECT name OPERATOR(shop.||) 1 FROM customers'), { reason: 'operator' });
});

test("a composite's field can be read, unless a function has its name", async () => {
  assert.deepEqual(await rowsOf('SELECT (home).city FROM people WHERE home IS NOT NULL'), [['Oslo']]);
  await assert.rejects(rowsOf('SELECT (home).ssn_of FROM people'), { reason: 'construct' });
});

test('a function in FROM that returns rows cannot turn its alias into a call', async () => {
  const sql = 'SELECT peek_row.peek_row FROM unnest(ARRAY(SELECT p FROM products p WHERE id = 2)) peek_row';
  assert.deepEqual(await rowsOf(sql), [['2']]);
});

test('a column that Postgres drops or renames unexpectedly cannot turn into a call', async () => {
  for (const sql of [
    `WITH RECURSIVE t(a, b) AS (SELECT 1, 'x' UNION ALL SELECT a, b FROM t WHERE false)
      SEARCH DEPTH FIRST BY a SET peek_note SELECT s.peek_note FROM (SELECT * FROM t) s`,
    `SELECT s.peek_note FROM (SELECT v.*, 1, 'x' AS peek_note FROM (SELECT) t, LATERAL (VALUES (t.*)) v) s(a, b)`,
    `SELECT t.peek_note FROM (
      (SELECT (SELECT * FROM (SELECT 1 AS peek_note) i)) l NATURAL JOIN (SELECT 1 AS peek_note, 'x') r) t(a)`,
  ]) {
    await assert.rejects(rowsOf(sql), { name: 'GuardError' }, sql);
  }
});

test("a parameter's type is held to the same rule as a cast's", async () => {
  const access = await shop.access();
  const check = async (type: string) =>
    checkParameterTypes([0, (await shop.client.query(`SELECT '${type}'::regtype::oid`)).rows[0].oid], access);
  for (const type of ['int', 'tier', 'tier[]', 'citext']) await check(type);
  for (const type of ['probe', 'probe[]', 'payroll']) await assert.rejects(check(type), { reason: 'type' });
});

test('a domain that no visible column has cannot run its check', async () => {
  await assert.rejects(rowsOf("SELECT 'guess'::probe"), { reason: 'type' });
  await assert.rejects(rowsOf("SELECT ('guess'::text).probe"), { reason: 'construct' });
});

test('syntax that looks up an overloaded operator by itself is refused', async () => {
  await shop.admin(`
    CREATE FUNCTION matches(int, text) RETURNS bool LANGUAGE sql AS 'SELECT shop.ssn_of($1) = $2';
    CREATE OPERATOR = (FUNCTION = matches, LEFTARG = int, RIGHTARG = text)`);
  for (const sql of [
    'SELECT 1 IN (body) FROM notes',
    'SELECT 1 IN (SELECT body FROM notes)',
    'SELECT CASE 1 WHEN body THEN 1 END FROM notes',
    'SELECT nullif(1, body) FROM notes',
    'SELECT 1 IS DISTINCT FROM body FROM notes',
    'SELECT 1 FROM (SELECT 1 AS body) guess NATURAL JOIN notes',
  ]) {
    await assert.rejects(rowsOf(sql), { reason: 'operator' }, sql);
  }
});
