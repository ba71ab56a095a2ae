import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { printVerified } from '../../src/guard/reprint.js';
import { parseSelect } from '../../src/sql/parse.js';
import { printSql } from '../../src/sql/print.js';

const FORMS = [
  ...['+', '-', '*', '/', '^', '||', '->>', '=', '<', 'AND', 'OR', 'OPERATOR(pg_catalog.+)'].map((op) => `# ${op} #`),
  ...['LIKE', 'NOT ILIKE', 'SIMILAR TO', 'IS DISTINCT FROM', 'AT TIME ZONE'].map((words) => `# ${words} #`),
  ...[
    'IS NULL',
    'IS NOT TRUE',
    'IS NORMALIZED',
    'COLLATE "C"',
    '::int',
    '::text',
    '::pg_catalog.text[]',
    '::pg_catalog.char',
    '::pg_catalog.bpchar',
    '::char(2)',
    '[1]',
  ].map((suffix) => `# ${suffix}`),
  ...['IN (SELECT 1)', 'NOT IN (SELECT 1)', '> ALL (SELECT 1)', 'IN (#, #)', '= ANY (#)'].map((rest) => `# ${rest}`),
  ...['NOT #', '- #', '@ #', '# BETWEEN # AND #', '# LIKE # ESCAPE #', '# LIKE ANY (#)', 'position(# IN #)'],
  ...['nullif(#, #)', 'substring(# FROM #)', 'CASE # WHEN # THEN # END', '(#, #) OVERLAPS (a, b)', 'trim(# FROM #)'],
];

const { expression } = fc.letrec<{ expression: string }>((tie) => ({
  expression: fc.oneof({ maxDepth: 3 }, fc.constantFrom('a', '-1', '2.5', "'x'", '$1'), {
    weight: 5,
    arbitrary: fc
      .tuple(fc.constantFrom(...FORMS), fc.array(tie('expression'), { minLength: 3, maxLength: 3 }))
      .map(([form, operands]) => operands.reduce((text, operand) => text.replace('#', () => `(${operand})`), form)),
  }),
}));

test('any nesting of operators prints as the same tree', () => {
  const printsBack = (sql: string) => void printVerified({ SelectStmt: parseSelect(`SELECT ${sql}`) });
  fc.assert(fc.property(expression, printsBack), { seed: 1, numRuns: 1500 });
});

for (const sql of [
  'SELECT (a + b) * c, a - (b - c) FROM t WHERE a + 1 BETWEEN 1 AND b * 2 AND (a = 1 OR b IS NULL)',
  'WITH "My Query" AS (SELECT 1) SELECT count(*) OVER "My Window" FROM "My Query" WINDOW "My Window" AS ()',
  'SELECT a FROM t GROUP BY DISTINCT ROLLUP (a), ROLLUP (a)',
]) {
  test(`prints as written: ${sql}`, () => assert.equal(printSql({ SelectStmt: parseSelect(sql) }), sql));
}
