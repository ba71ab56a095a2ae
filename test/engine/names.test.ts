import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Names } from '../../src/engine/decode/names.js';

const names = new Names(
  'table pets ( pet_id int, owner_id -> owners . id, größe numeric "height, not weight" )\ntable owners ( id int, city text )\n',
);

/** The text up to the first character that is turned down, if any. */
function refusedAt(sql: string): string | undefined {
  const beginnings = [...sql].map((_, at) => sql.slice(0, at + 1));
  return beginnings.find((text) => !names.allows(text.slice(0, -1), text));
}

describe('a query may use', () => {
  const queries = {
    'keywords, functions and types': ` select extract( year from now()), 1.5::numeric, COUNT(*) from pets where größe > $1;`,
    'any word in a string': ` select * from owners where city = 'Saint John''s weight';`,
    "a column after another table's name": ' select pets . city from pets;',
    'short aliases before they are defined': ' select p1 . pet_id, ow . * from pets p1, owners ow;',
    'its own aliases': ' select count(*) as herd from pets order by herd;',
    'the names of its WITH queries':
      ' with big as ( select id from owners), small( num) as ( select 1) select small . num from big, small;',
  };
  for (const [what, sql] of Object.entries(queries)) it(what, () => assert.equal(refusedAt(sql), undefined));
});

describe('a query may not use', () => {
  const beginnings = {
    'an invented name': ' select pet_n',
    'a part of a name': ' select pet_i ',
    'an invented name in quotes': ' select "pet_n',
    "a word of the schema's comments": ' select wei',
    'a short alias as a function': ' select pe(',
    'a keyword as a column': ' select pets . y',
    'a column that is only the name of a function': ' select nam',
    'an invented name inside a WITH query': ' with big as ( select id, wei',
    'an invented name after the WITH queries': ' with big as ( select 1) select id, wei',
  };
  for (const [what, sql] of Object.entries(beginnings)) it(what, () => assert.equal(refusedAt(sql), sql));
});

it('waits for the rest of a character that spans tokens', () => {
  assert.ok(names.allows(' select gr', ' select gr\uFFFD'));
  assert.ok(names.allows(' select gr\uFFFD', ' select grö'));
  assert.ok(!names.allows(' select gr\uFFFD', ' select grü'));
});
