import assert from 'node:assert/strict';
import { test } from 'node:test';
import { declaredValues, matchValues, ValueIndex } from '../../src/link/value-index.js';
import { outlineFrom } from '../prompt/relations.js';

const outline = outlineFrom('t: v text, state int "0 pending, 3 cancelled", grade text "A = approved; R = rejected"');
const stored = [
  'Germany',
  'Iceland',
  'Austria',
  'past_due',
  'IN_TRANSIT',
  'Laptop',
  'New York',
  'York',
  'US',
  'São Paulo',
  'Total',
];
const index = new ValueIndex([
  ...stored.map((value) => ({ column: 'v', value })),
  ...outline[0].relation.columns.flatMap(declaredValues),
]);

for (const [question, expected] of [
  ['customers in germany', ['Germany']],
  ['how many laptops', ['Laptop']],
  ['past due or in transit', ['IN_TRANSIT', 'past_due']],
  ['sales in sao paulo', ['São Paulo']],
  ['sales in Germny', ['Germany']],
  ['sales in Gemrany', ['Germany']],
  ['shops in New York', ['New York']],
  ['shops in the US', ['US']],
  ['cancelled and rejected ones', ['3', 'R']],
  ['tell us the total', []],
  ['sales in Ireland or Australia', []],
]) {
  test(`"${question}" links ${JSON.stringify(expected)}`, () => {
    assert.deepEqual(
      matchValues(question, outline, () => [index]).map(({ value }) => value),
      expected,
    );
  });
}
