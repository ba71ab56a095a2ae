import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { after, beforeEach, test } from 'node:test';
import { to as copyTo } from 'pg-copy-streams';
import Cursor from 'pg-cursor';
import postgresJs from 'postgres';
import { startPostgres } from '../support/postgres.js';
import { ask, proxyFor, valuesOf } from './support/harness.js';
import { bind, describePortal, describeStatement, execute, parse, SYNC } from './support/raw-client.js';

const postgres = await startPostgres();
const proxy = await proxyFor(postgres);
const { asker } = proxy;
const client = await proxy.connect({}, { application_name: 'dashboard' });
const sql = postgresJs(proxy.url(), { max: 1, onnotice() {} });
after(async () => {
  await sql.end();
  await proxy.stop();
  await postgres.stop();
});
beforeEach(() => asker.reset());

const THREE = 'SELECT n FROM generate_series(1, 3) n';
const values = (statement: string, parameters?: unknown[]) => valuesOf(client, statement, parameters);

test('ASK gives typed columns, and a NOTICE with the SQL and its notes', async () => {
  const notice = new Promise<{ message?: string; detail?: string }>((resolve) => client.once('notice', resolve));
  const answer = "SELECT 1 AS n, 2.5::numeric(3, 1) AS price, ARRAY['a'] AS tags";
  const { rows, fields } = await client.query(ask(answer));
  assert.deepEqual(rows, [{ n: 1, price: '2.5', tags: ['a'] }]);
  assert.equal(fields[1]?.dataTypeModifier, (await client.query(answer)).fields[1]?.dataTypeModifier);
  const { message, detail } = await notice;
  assert.deepEqual([message, detail], [answer, 'A note.']);
  assert.deepEqual(asker.outcomes, [{ rows: 1 }]);
});

test('the asker learns who asks', async () => {
  await client.query(`/* user: ann */ -- more\n${ask(THREE)};`);
  const { comment, applicationName, address } = asker.callers[0]!;
  assert.deepEqual([comment, applicationName, address], ['/* user: ann */ -- more', 'dashboard', '127.0.0.1']);
});

test('a refusal keeps its code and hint', async () => {
  await assert.rejects(client.query("ask 'refuse'"), { code: 'QA001', message: 'refused', hint: 'Ask another.' });
});

test('EXPLAIN ASK is one typed row in each mode, and runs nothing', async () => {
  for (const [option, reason] of [
    ['', 'plain'],
    ['(GATE)', 'gate'],
    ['( force )', 'force'],
  ]) {
    const { rows } = await client.query(`EXPLAIN ${option} ASK 'it''s \\ 1/0'`);
    const scores = { answerability: 0.75, threshold: 0.5, confidence: null };
    assert.deepEqual(rows, [
      { decision: 'answer', code: null, ...scores, source: 'generated', sql: "it's \\ 1/0", reason },
    ]);
  }
  assert.deepEqual(asker.questions, []);
  await assert.rejects(client.query("EXPLAIN ANALYZE ASK 'q'"), { code: '42601', message: /GATE/ });
});

test('ask() works at any depth, joined, and with or without an alias', async () => {
  const call = `ASK ( '${THREE}' )`;
  assert.deepEqual(await values(`SELECT max(ask.n) FROM ${call} WHERE n < 3`), [[2]]);
  assert.deepEqual(await values(`SELECT * FROM (SELECT m FROM ${call} AS t(m)) "Custom SQL Query" LIMIT 1`), [[1]]);
  assert.deepEqual(await values(`WITH a AS (SELECT * FROM ${call}) SELECT count(*)::int FROM a, ${call} b`), [[9]]);
  assert.deepEqual(await values(`SELECT * FROM (ASK '${THREE}') t ORDER BY 1 DESC LIMIT 1`), [[3]]);
});

test('ask_json, ask_explain and ask_examples are tables', async () => {
  assert.deepEqual(await values("SELECT * FROM ask_json('SELECT 1 AS answer, 2 AS b')"), [[{ answer: 1, b: 2 }]]);
  assert.deepEqual(await values('SELECT decision, sql FROM ask_explain($1)', ['q']), [['answer', 'q']]);
  assert.deepEqual(await values('SELECT question FROM ask_examples()'), [["what's new"], ['back\\slash']]);
});

test('the question can be a parameter, beside other parameters', async () => {
  assert.deepEqual(await values('ASK $1', [THREE]), [[1], [2], [3]]);
  assert.deepEqual(await values('SELECT * FROM ask($2::text) WHERE n > $1', [2, THREE]), [[3]]);
  await assert.rejects(values('ASK $1', [null]), { code: '22004' });
  await assert.rejects(values('ASK $1'), { code: '42P02' });
});

test('values are bound, and never become words of the question', async () => {
  const hostile = "'; DROP TABLE x --";
  const question = 'SELECT $1::text AS a, $2::int AS b, $3::text AS c';
  assert.deepEqual(await values(`SELECT * FROM ask('${question}', $1, -7, NULL)`, [hostile]), [[hostile, -7, null]]);
  assert.deepEqual(await values('SELECT * FROM ask($1, $2, 0, true)', [question, hostile]), [[hostile, 0, 'true']]);
  assert.deepEqual(
    asker.questions.map(({ text }) => text),
    [question, question],
  );
});

test('ASK … AS SELECT hands over the correction', async () => {
  assert.deepEqual(await values("ASK 'the answer' AS SELECT 42 AS n -- by hand"), [[42]]);
  assert.deepEqual(asker.questions, [{ text: 'the answer', values: [], correction: 'SELECT 42 AS n' }]);
});

test('COPY and pg-cursor stream an answer, and its rows are counted', async () => {
  assert.equal(await text(client.query(copyTo(`COPY (ASK '${THREE}') TO STDOUT`))), '1\n2\n3\n');
  const cursor = client.query(new Cursor(ask(THREE)));
  assert.deepEqual([await cursor.read(2), await cursor.read(2)], [[{ n: 1 }, { n: 2 }], [{ n: 3 }]]);
  await cursor.close();
  await client.query(`BEGIN; DECLARE c CURSOR FOR ${ask(THREE)}; FETCH c; FETCH c; COMMIT`);
  assert.deepEqual(asker.outcomes, [{ rows: 3 }, { rows: 3 }, { rows: 2 }]);
});

test('each run of a prepared statement is one question', async () => {
  for (let run = 0; run < 3; run++) await client.query({ name: 'three', text: ask(THREE) });
  assert.equal(asker.questions.length, 3);
  assert.equal(asker.outcomes.length, 3);
});

test('postgres.js prepares, binds and reads cursors', async () => {
  for (let run = 0; run < 2; run++) assert.deepEqual([...(await sql`ASK 'SELECT 1 AS n'`)], [{ n: 1 }]);
  assert.deepEqual([...(await sql`SELECT * FROM ask('SELECT $1::int + 1 AS n', ${4})`)], [{ n: 5 }]);
  assert.deepEqual([...(await sql`SELECT * FROM ask_json(${THREE}) LIMIT ${1}`)], [{ ask_json: { n: 1 } }]);
  const batches = [];
  for await (const rows of sql`ASK 'SELECT generate_series(1, 3) AS n'`.cursor(2)) batches.push(rows.length);
  assert.deepEqual(batches, [2, 1]);
  assert.deepEqual([...(await sql.begin((tx) => tx`ASK 'SELECT 2 AS n'`))], [{ n: 2 }]);
});

test('a driver that fixed the columns before Bind gets an error, not empty rows', async () => {
  await assert.rejects(sql`ASK ${THREE}`, { code: '0A000', hint: /ask_json/ });
});

test('a reused ASK $1 may skip Describe only while its columns stay the same', async () => {
  const raw = await proxy.raw();
  assert.deepEqual(await raw.exchange(parse('ASK $1', 's'), describeStatement('s'), SYNC), [
    '1',
    't 000100000019',
    'n',
    'Z I',
  ]);
  await raw.exchange(bind('s', '', ['SELECT 1 AS a']), describePortal(), execute(), SYNC);
  const rerun = (question: string) => raw.exchange(bind('s', '', [question]), execute(), SYNC);
  assert.deepEqual(await rerun('SELECT 2 AS a'), ['2', 'D ["2"]', 'C SELECT 1', 'Z I']);
  assert.deepEqual(await rerun("SELECT 'x' AS a"), ['2', 'E 0A000', 'Z I']);
});

test('text that only looks like ASK is left alone', async () => {
  await client.query("CREATE TEMP TABLE ask (ask text); INSERT INTO ask (ask) VALUES ('ASK ''x''')");
  assert.deepEqual(await values("SELECT ask /* FROM ask('x') */ FROM ask -- ; ASK 'x'"), [["ASK 'x'"]]);
  assert.deepEqual(asker.questions, []);
});

test('ASK is refused in writes and definitions, before the model runs', async () => {
  const from = `SELECT * FROM ask('${THREE}')`;
  for (const statement of [
    `INSERT INTO t ${from}`,
    `CREATE VIEW v AS ${from}`,
    `CREATE TABLE t AS ${from}`,
    `SELECT * INTO t FROM ask('q')`,
    `WITH gone AS (DELETE FROM t USING ask('q') a RETURNING 1) SELECT 1`,
    `UPDATE t SET n = a.n FROM ask('q') a`,
    `EXPLAIN ANALYZE INSERT INTO t ${from}`,
    `PREPARE p AS ${from}`,
    `COPY (${from}) TO '/tmp/never-written'`,
  ]) {
    await assert.rejects(client.query(statement), { code: '0A000' }, statement);
  }
  assert.deepEqual(asker.questions, []);
});

test('a wrongly written ASK says what is wrong', async () => {
  await assert.rejects(client.query('ASK how many orders'), { code: '42601', message: /single quotes/ });
  await assert.rejects(client.query("ASK 'never closed"), { code: '42601', message: /unterminated/ });
  await assert.rejects(client.query("SELECT * FROM ask('a' || 'b')"), { code: '42601', message: /literals/ });
  await assert.rejects(values("ASK 'a'; ASK $1", ['b']), { code: '42601', message: /multiple commands/ });
});

test("an error's position counts from the start of the whole query", async () => {
  const script = `${ask("SELECT '😀' AS face")}; SELECT nothing`;
  await assert.rejects(client.query(script), { position: String([...script].length - 'nothing'.length + 1) });
  await assert.rejects(client.query(ask('SELECT nothing')), { code: '42703', position: undefined });
});

test('string settings and encodings are respected', async () => {
  const other = await proxy.connect();
  await other.query('SET standard_conforming_strings = off; SET escape_string_warning = off');
  assert.deepEqual(await valuesOf(other, "SELECT 'a\\'; ASK \\'b'"), [["a'; ASK 'b"]]);
  assert.deepEqual(await valuesOf(other, "ASK 'SELECT \\'x\\' AS a'"), [['x']]);
  await other.query('SET client_encoding = LATIN1');
  assert.deepEqual(await valuesOf(other, ask('SELECT 1 AS n')), [[1]]);
  await assert.rejects(other.query(ask("SELECT 'é'")), { code: '22021', hint: /UTF8/ });
});
