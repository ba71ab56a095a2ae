import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { readQuestions } from '../../src/eval/questions.js';
import { scratchFile } from '../support/scratch.js';

const read = (name: string, content: string | Uint8Array) => readQuestions(scratchFile(name, content));

const EXPECTED = [
  { id: '1', question: 'Orders, by "région"?', answerable: true, sql: ['SELECT a, b FROM t'], flags: [] },
  { id: '2', question: 'Why?', answerable: false, category: 'not_sql', sql: [], flags: [] },
];
const JSONL = EXPECTED.map((item) => JSON.stringify(item)).join('\n');

const SAVED_AS: Record<string, string | Uint8Array> = {
  'plain.jsonl': JSONL,
  'packed.jsonl.gz': gzipSync(JSONL),
  'windows.jsonl': `\ufeff${JSONL.replace('\n', '\r\n\r\n')}\r\n`,
  'plain.csv':
    'id,question,answerable,category,sql\n1,"Orders, by ""région""?",,,"SELECT a, b FROM t"\n2,Why?,no,not_sql,',
  'semicolons.csv':
    '\ufeffOur questions;;;;\r\n;;;;\r\nID;Question ;ANSWERABLE;Category;SQL;\r\n1;Orders, by "région"?;TRUE;;SELECT a, b FROM t;\r\n;;;;\r\n2;Why?;FALSE;Not_SQL.\r\n',
  'tabs.txt':
    'notes\tid\tquestion\tsql\tanswerable\tcategory\n\t1\tOrders, by "région"?\tSELECT a, b FROM t\t1\t\nx\t2\tWhy?\t\t0\tnot_sql\n',
};

for (const [name, content] of Object.entries(SAVED_AS)) {
  test(`${name} gives the same questions`, () => assert.deepEqual(read(name, content), EXPECTED));
}

test('several sql columns are several acceptable queries, and a query may span lines', () => {
  const [item] = read('q.csv', 'question,sql,sql\nHow many?,"SELECT\r\n1",SELECT 2\n');
  assert.deepEqual(item?.sql, ['SELECT\n1', 'SELECT 2']);
});

const FAULTS: [name: string, content: string | Uint8Array, message: RegExp][] = [
  ['label.csv', 'question,answerable\nA?,yes\nB?,maybe\n', /:3: "answerable": expected true or false, found "maybe"/],
  ['unlabelled.csv', 'question,answerabel\nA?,no\n', /:2: the question has no label/],
  ['comma.csv', 'question,sql\nA?,SELECT a, b\n', /:2: more values than the header has columns/],
  ['twice.csv', 'question,answerable,answerable\nA?,yes,no\n', /:2: "answerable" is given twice/],
  ['header.csv', 'text,label\nA?,yes\n', /CSV with a column named "question"/],
  ['empty.csv', 'question,sql\n', /holds no questions/],
  ['latin1.csv', Buffer.from('question,answerable\nété?,no\n', 'latin1'), /as UTF-8 text/],
  ['cut.jsonl', `${JSONL}\n{"question": "A`, /:3: expected one JSON object a line/],
  ['blank.jsonl', '{"question": " ", "answerable": true}', /:1: "question": expected the text of a question/],
];

for (const [name, content, message] of FAULTS) {
  test(`${name} is refused with its cause`, () => assert.throws(() => read(name, content), message));
}
