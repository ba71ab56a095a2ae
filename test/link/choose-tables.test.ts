import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chooseTables } from '../../src/link/choose-tables.js';
import { estimateTokens } from '../../src/prompt/render.js';
import { outlineFrom } from '../prompt/relations.js';

const filler = Array.from({ length: 2000 }, (_, n) => `log${n}: id int key, name text, created_at timestamp`);
const wide = Array.from({ length: 120 }, (_, n) => `extra${n} text`).join(', ');
const outline = outlineFrom(`${filler.join('\n')}
  students: id int key, name text, ${wide}, shoe_size int
  links: student_id int, course_id int
  courses: id int key, title text
  tkt_ln: amt numeric
  xq: id int key, zz numeric "weekly rent"`);
const names = (tables) => tables.map(({ name }) => name).filter((name) => !name.startsWith('log'));

test('the tables that a question names come with the one that joins them, within the budget', async () => {
  const chosen = await chooseTables('names of students in each course', outline, [], 300);
  assert.deepEqual(names(chosen), ['students', 'links', 'courses']);
  assert.ok(chosen.reduce((sum, table) => sum + estimateTokens(table), 0) <= 300);
});

test('a wide table keeps its key and the columns that the question names', async () => {
  const fields = (await chooseTables('average shoe size of students', outline, [], 300))
    .find(({ name }) => name === 'students')
    .fields.map(({ name }) => name);
  assert.ok(fields.length < 30 && fields.includes('id') && fields.includes('shoe_size'), fields.join());
});

test('a comment or a stored value is enough to choose a table', async () => {
  assert.deepEqual(names(await chooseTables('highest rent', outline, [], 300)), ['xq']);
  assert.ok(names(await chooseTables('Algebra', outline, [{ table: outline.at(-3) }], 300)).includes('courses'));
});

test('another form of a word, or an abbreviation of it, is enough too', async () => {
  assert.deepEqual(names(await chooseTables('what was rented', outline, [], 300)), ['xq']);
  assert.deepEqual(names(await chooseTables('how many tickets', outline, [], 300)), ['tkt_ln']);
});
