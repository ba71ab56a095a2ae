import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readAskStatement } from '../../src/sql/ask-calls.js';
import { readCommand } from '../../src/sql/ask-command.js';
import { splitScript } from '../../src/sql/ask-script.js';
import { tokenize } from '../../src/sql/lexer.js';
import { parseStatements, SqlSyntaxError } from '../../src/sql/parse.js';
import { findNodes } from '../../src/sql/tree.js';

const FUZZ = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) };
const soup = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
const AWKWARD = ["'", "''", '"', '\\', '$$', '$a$', '$', '/*', '*/', '--', '\n', '\r', ' ', 'e', 'é', ';', '1'];
const HIDING_PLACES = [
  ["'", "'"],
  ["E'", "'"],
  ["U&'", "'"],
  ['"', '"'],
  ['$$', '$$'],
  ['$a$', '$a$'],
  ['1/*', '*/'],
  ['1--', '\n'],
  ['a', ''],
];

function parsed(sql: string) {
  try {
    return parseStatements(sql);
  } catch {
    return undefined;
  }
}

test("statements and calls are found where Postgres's parser finds them", () => {
  const inner = soup([...AWKWARD, " FROM ask('q') ", '; SELECT ']);
  const item = fc.tuple(fc.constantFrom(...HIDING_PLACES), inner).map(([[open, close], text]) => open + text + close);
  let valid = 0;
  const property = fc.property(item, item, (first, second) => {
    const sql = `SELECT ${first} FROM ask('q'); SELECT ${second}`;
    const trees = parsed(sql);
    if (!trees) return;
    valid++;
    const statements = splitScript(sql);
    const calls = statements.map((statement) => readAskStatement(statement)?.calls.length ?? 0);
    assert.deepEqual(
      calls,
      trees.map((tree) => findNodes(tree, 'RangeFunction').length),
    );
  });
  fc.assert(property, FUZZ);
  assert.ok(valid > FUZZ.numRuns / 10);
});

test('any text is read, or is a syntax error', () => {
  const words = 'ASK ask( ask_json( FROM SELECT EXPLAIN DECLARE FOR COPY PREPARE AS FETCH ( ) , $1'.split(' ');
  const property = fc.property(
    soup([...AWKWARD, "'q'", ...words.map((word) => `${word} `)]),
    fc.boolean(),
    (sql, escapes) => {
      for (const statement of splitScript(sql, escapes)) {
        readCommand(statement);
        try {
          readAskStatement(statement)?.fill([]);
        } catch (error) {
          assert.ok(error instanceof SqlSyntaxError);
        }
      }
    },
  );
  fc.assert(property, FUZZ);
});

test('a megabyte of any one construct is read without recursion', () => {
  for (const unit of ['/*', "''", "'\n", '--\n', '$a$ ', '\\']) {
    assert.ok(tokenize(`e'${unit.repeat(300_000)}`).length + tokenize(unit.repeat(100_000)).length > 0);
  }
});

test('a semicolon inside a rule or a routine does not end the statement', () => {
  const statements = [
    'CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b)',
    'CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END',
    'BEGIN',
    "ASK 'a;b'",
  ];
  assert.deepEqual(
    splitScript(`;${statements.join(';')}; -- end`).map(({ text }) => text),
    statements,
  );
});
