import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { agreementOf } from '../../src/generators/chat/agreement.js';
import { certaintyOf } from '../../src/generators/chat/certainty.js';
import { answerIn, readAnswer } from '../../src/generators/chat/read-reply.js';
import { SHOP } from '../prompt/relations.js';
import { fenced } from './mock-server.js';

const SQL = "SELECT name\nFROM customers WHERE name = 'a;b'";
const DRAFT = fenced('SELECT 1');

describe('the query is found in a reply', () => {
  for (const [name, reply] of Object.entries({
    bare: SQL,
    'with prose after its semicolon': `${SQL};\n\nThis selects the name.`,
    'after an introduction': `With these tables, select it so: ${SQL};`,
    'in backticks': `\`${SQL}\``,
    'in a fence, among prose': `Here it is:\n${fenced(SQL)}\nIt's done.`,
    'in a fence with CRLF': fenced(SQL).replaceAll('\n', '\r\n'),
    'in a fence with no language': `\`\`\`\n${SQL}\n\`\`\``,
    'in a fence on one line': `\`\`\`sql ${SQL}\`\`\``,
    'in a fence left open': `\`\`\`postgresql\n${SQL}; -- done`,
    'beside a fence of sample rows': `${fenced(SQL)}\n\`\`\`\nname\n----\nAda\n\`\`\``,
    'given twice': `${fenced(SQL)}\nOnce more:\n${fenced(SQL)}`,
    'after reasoning': `<think>${DRAFT}</think>\n${fenced(SQL)}`,
    'after reasoning that the template opened': `Perhaps ${DRAFT}</think>${SQL}`,
    "after Mistral's reasoning": `[THINK]${DRAFT}[/THINK]${SQL}`,
    "after gpt-oss's": `<|channel|>analysis<|message|>${DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>${SQL}`,
  })) {
    test(name, () => assert.deepEqual(readAnswer(answerIn(reply)), { sql: SQL }));
  }

  test('a CTE is taken from its start', () => {
    const sql = 'WITH t AS (\n\nSELECT 1)\n\nSELECT * FROM t';
    assert.deepEqual(readAnswer(sql), { sql });
  });
});

test('reasoning that never ends has no answer', () => assert.equal(answerIn(`<think>${DRAFT}`), undefined));

test('a reply with no query or with several yields none', () => {
  for (const reply of ['Hello.', fenced('DELETE FROM orders')]) assert.match(readAnswer(reply).fault, /no SELECT/);
  for (const reply of [`${DRAFT} or ${fenced(SQL)}`, `SELECT 1;\nOr better:\n${SQL};`]) {
    assert.match(readAnswer(reply).fault, /more than one/);
  }
  for (const reply of [`CANNOT ANSWER. The nearest is ${DRAFT}`, fenced('-- CANNOT ANSWER')]) {
    assert.equal(readAnswer(reply).isDeclined, true);
  }
});

describe('certainty', () => {
  const tokens = (...pairs) => pairs.map(([text, probability]) => ({ text, probability }));

  test("is the least probability among the query's tokens, without reasoning, layout, comments and names", () => {
    const written = tokens(
      ['SELECT a /* why */ AS b', 0.01],
      ['</think>```sql', 0.02],
      ['\nSELECT', 0.9],
      [' a', 0.7],
      ['  ', 0.03],
      ['/* why */', 0.04],
      [' AS', 0.05],
      [' b', 0.06],
      [';', 0.07],
    );
    assert.equal(certaintyOf('SELECT a  /* why */ AS b', written), 0.7);
  });

  test('survives characters that are split between tokens', () => {
    assert.equal(certaintyOf("SELECT '日本'", tokens(["SELECT '", 0.8], ['\ufffd', 0.9], ["\ufffd本'", 0.6])), 0.6);
  });

  test('is unknown where the tokens are absent, spell something else, or are all certain', () => {
    for (const written of [undefined, tokens(['SELECT b', 0.9]), tokens(['SELECT a', 1])]) {
      assert.equal(certaintyOf('SELECT a', written), undefined);
    }
  });
});

describe('samples', () => {
  const sharesOf = (...samples) =>
    agreementOf(samples, { text: '', outline: SHOP, values: [], glossary: [] }).map(({ share }) => share);

  test('agree despite aliases, output names and the sides of an equality', () => {
    const shares = sharesOf(
      'SELECT c.name, SUM(o.total) AS spent FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.name ORDER BY spent',
      'select name, sum(total) from customers join orders on customers.id = orders.customer_id group by 1 order by 2',
    );
    assert.deepEqual(shares, [1]);
  });

  test('differ in a side of a self-join, and one with no query counts against the rest', () => {
    const from = 'FROM transfers t JOIN customers a ON a.id = t.sender_id JOIN customers b ON b.id = t.recipient_id';
    assert.deepEqual(
      sharesOf(`SELECT a.name ${from}`, `SELECT b.name ${from}`, 'SELECT (', undefined),
      [0.25, 0.25, 0.25],
    );
  });
});
