import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readAskStatement } from '../../src/sql/ask-calls.js';
import { readCommand } from '../../src/sql/ask-command.js';
import { mayHoldAsk } from '../../src/sql/ask-finder.js';
import { statementOf } from '../../src/sql/ask-script.js';

const read = (sql: string) => readAskStatement(statementOf(sql));

test('every way of quoting gives the same question', () => {
  for (const literal of [
    "'it''s é'",
    "E'it\\'s \\u00e9'",
    "$$it's é$$",
    "$x$it's é$x$",
    "U&'it''s \\00e9'",
    "'it''s'\n' é'",
    "N'it''s é'",
    "('it''s é'::text)",
  ]) {
    for (const sql of [`ASK ${literal}`, `/* a /* b */ */ ask/**/${literal}`, `SELECT * FROM Ask (${literal})`]) {
      assert.ok(mayHoldAsk(sql));
      assert.deepEqual(read(sql)?.calls[0]?.arguments, [{ literal: "it's é" }], sql);
    }
  }
});

test('a call is found wherever a table can stand, and keeps its alias', () => {
  const filled = {
    "SELECT * FROM ask('q') WHERE true": 'SELECT * FROM T AS ask WHERE true',
    "SELECT * FROM a JOIN b ON x IN (1, 2), ask('q') c": 'SELECT * FROM a JOIN b ON x IN (1, 2), T c',
    "SELECT * FROM (ask('q') \"A\" LEFT JOIN LATERAL ask_json('q') USING (x))":
      'SELECT * FROM ( T "A" LEFT JOIN LATERAL T AS ask_json USING (x))',
    "SELECT a.order FROM f() WITH ORDINALITY, ask('q')": 'SELECT a.order FROM f() WITH ORDINALITY, T AS ask',
    'SELECT (SELECT 1 FROM ask_examples())': 'SELECT (SELECT 1 FROM T AS ask_examples )',
    "DECLARE c NO SCROLL CURSOR FOR ASK 'q'": 'DECLARE c NO SCROLL CURSOR FOR SELECT * FROM T AS ask',
    "EXPLAIN SELECT * FROM (ASK 'q') a": 'EXPLAIN SELECT * FROM (SELECT * FROM T AS ask) a',
  };
  for (const [sql, expected] of Object.entries(filled)) {
    assert.equal(read(sql)?.fill(['T', 'T']).replace(/ +/g, ' ').trim(), expected);
  }
});

test('other uses of the word are left alone', () => {
  for (const sql of [
    "SELECT ask, ask('q'), t.ask FROM ask, t ask(a, b) ORDER BY 1, ask('q')",
    "SELECT * FROM public.ask('q'), \"ask\"('q'), f(1, ask('q'))",
    "SELECT extract(year FROM ask('q')), a IS DISTINCT FROM ask('q')",
    "SELECT * FROM (SELECT 1, ask('q')) t JOIN u ON a = ARRAY[1, ask('q')]",
    "SELECT * FROM (VALUES (1), (ask('q'))) t",
    'WITH a AS (SELECT FROM t), ask(x) AS (SELECT 1) SELECT 1',
    'INSERT INTO ask (a) SELECT bid FROM quotes ON CONFLICT (a) DO UPDATE SET a = 1, ask = 2',
    'COPY ask (a) FROM STDIN',
    'REVOKE ALL ON FUNCTION f(), ask(text) FROM ask',
  ]) {
    assert.equal(read(sql), undefined, sql);
  }
  assert.equal(mayHoldAsk("SELECT mask('please ask him'), ask FROM tasks WHERE side = 'ask'"), false);
});

test('names of cursors and statements are read as the server reads them', () => {
  const command = (sql: string) => readCommand(statementOf(sql));
  assert.deepEqual(command('declare "My C" cursor with hold for ASK $1'), {
    kind: 'declare',
    name: 'My C',
    isHeld: true,
  });
  assert.deepEqual(command('MOVE BACKWARD 2 FROM U&"\\0063"'), { kind: 'fetch', name: 'c' });
  assert.deepEqual(command('DEALLOCATE PREPARE P'), { kind: 'deallocate', name: 'p' });
  assert.deepEqual(command("COMMIT PREPARED 'x'"), { kind: 'other' });
  assert.deepEqual(command("PREPARE TRANSACTION 'x'"), { kind: 'other' });
});
