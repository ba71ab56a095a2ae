import assert from 'node:assert/strict';
import { test } from 'node:test';
import { normalised } from '../../src/ask/verified.js';

test('case, spacing and punctuation make no other question', () => {
  assert.equal(normalised('  Year-to-date orders, by "Region"?!'), normalised('year to date orders by region'));
});

test('a sign that changes the meaning does', () => {
  const signs = ['=', '!=', '<>', '<', '<=', '≤', '≠', '*', '/', '+', '-', '%', '€', '£', '&', ''];
  const questions = [...signs.map((sign) => `price ${sign} 5`), 'price .5', 'price 5.5', 'price $5'];
  assert.equal(new Set(questions.map(normalised)).size, questions.length);
});
