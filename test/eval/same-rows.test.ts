import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sameRows } from '../../src/eval/same-rows.js';

const rows = (text: string) => text.split('; ').map((row) => row.split(' '));
const sameValue = (a: string | null, b: string | null) => sameRows([[a]], [[b]]);

test('the order of rows and of columns does not matter', () => {
  assert.ok(sameRows(rows('a 1; b 2'), rows('2 b; 1 a')));
  assert.ok(sameRows(rows('1 2 x; 2 1 y'), rows('y 1 2; x 2 1')));
  assert.ok(sameRows([], []));
});

test('one order of columns must serve every row', () => {
  assert.ok(!sameRows(rows('1 2; 3 4'), rows('1 2; 4 3')));
  assert.ok(!sameRows(rows('a 1; b 2'), rows('a 2; b 1')));
});

test('repeated rows and extra columns count', () => {
  assert.ok(!sameRows(rows('a; a; b'), rows('a; b; b')));
  assert.ok(!sameRows(rows('a'), rows('a a')));
});

test('numbers match across types and rounding noise, but never across whole units', () => {
  assert.ok(sameValue('2', '2.0000'));
  assert.ok(sameValue('0.3', '0.30000000000000004'));
  assert.ok(!sameValue('0.33', '0.333333'));
  assert.ok(!sameValue('12345678', '12345679'));
  assert.ok(!sameValue('9007199254740993', '9007199254740992'));
});

test('a date equals its midnight, and no other time', () => {
  assert.ok(sameValue('2024-03-01', '2024-03-01 00:00:00'));
  assert.ok(sameValue('2024-03-01', '2024-03-01 00:00:00+05:30'));
  assert.ok(!sameValue('2024-03-01', '2024-03-01 00:00:01'));
});

test('NULL equals no text and no number', () => {
  for (const other of ['', 'null', '0']) assert.ok(!sameValue(null, other));
});

test('many identical columns do not make the search explode', () => {
  const nulls = Array<null>(60).fill(null);
  assert.ok(!sameRows([[...nulls, 'a']], [[...nulls, 'b']]));
});
