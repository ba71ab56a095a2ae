import assert from 'node:assert/strict';
import { test } from 'node:test';
import { definitionsFor } from '../../src/link/glossary.js';
import { outlineFrom } from '../prompt/relations.js';

const outline = outlineFrom('shop.Orders: netTotal numeric, site text');
const linesFor = (question, glossary) => definitionsFor(question, glossary, outline).map(({ line }) => line);

test('an entry is shown in the names that the model reads, and only when its term is used', () => {
  const glossary = {
    revenue: `sum(shop."Orders"."netTotal") filter (where site = 'a.com')`,
    churn: 'customers who left',
  };
  assert.deepEqual(linesFor('Revenues by site', glossary), [
    "revenue: sum(orders . net_total) filter (where site = 'a.com')",
  ]);
});

test('an entry that touches what the role cannot see does not exist for it', () => {
  for (const definition of [
    'sum(shop."Orders".cost)',
    'sum(cost)',
    '(select count(*) from payroll)',
    'the total of shop.payroll.salary',
  ]) {
    assert.deepEqual(linesFor('spend', { spend: definition }), [], definition);
  }
});
