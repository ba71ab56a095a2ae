import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { SHOP, startAsking, UNGATED } from './asking.js';

const { createDatabase, pipeline } = await startAsking();
await createDatabase('shop', SHOP);

describe('the tables block', () => {
  test('an integer status is never guessed, and is answered once it has labels', async () => {
    const question = 'How many cancelled orders are there?';
    await assert.rejects((await pipeline().login('shop')).ask(question), {
      code: /QA00[12]/,
      hint: /tables: public.orders: values/,
    });
    const tables = { 'public.orders': { values: { status: { 0: 'pending', 3: 'cancelled' } } } };
    assert.deepEqual(await (await pipeline({ ...UNGATED, tables }).login('shop')).rows(question), [['2']]);
  });

  test('deleted rows are either filtered out or pointed out', async () => {
    const question = 'How many customers are in Spain?';
    const { notes } = await (await pipeline(UNGATED).login('shop')).ask(question);
    assert.deepEqual(notes, ['Rows of "customers" that "deleted_at" marks as deleted are included.']);
    const tables = { 'public.customers': { filter: 'deleted_at IS NULL' } };
    assert.deepEqual(await (await pipeline({ ...UNGATED, tables }).login('shop')).rows(question), [['2']]);
  });

  test('skip, synonyms and the glossary reach the prompt', async () => {
    const tables = { 'public.employees': { skip: true }, 'public.orders': { synonyms: ['purchases'] } };
    const { seen, login } = pipeline({ tables, glossary: { takings: 'sum(public.orders.total_cents)' } });
    await (await login('shop')).explain('takings by region', 'gate');
    assert.doesNotMatch(seen.prompts[0], /employees/);
    assert.match(seen.prompts[0], /\) "purchases"\n.*-- takings: sum\(orders \. total_cents\)/s);
  });
});

describe('verified queries', () => {
  const verified = [
    {
      question: 'Orders in North over 600',
      sql: "SELECT id FROM orders WHERE region = 'North' AND total_cents > 600 ORDER BY 1",
    },
    { question: 'payroll', sql: 'SELECT sum(salary) FROM employees' },
    {
      question: 'orders of $1',
      sql: 'SELECT o.id FROM orders o JOIN customers c ON c.id = customer_id WHERE name = $1 ORDER BY 1',
    },
  ];
  const roles = { support: { verified_only: true, hide: ['public.employees'] } };

  test('match despite case, punctuation and other values, without the model', async () => {
    const { seen, login } = pipeline({ verified });
    const user = await login('shop');
    assert.deepEqual(await user.rows('ORDERS in north, over 600?'), [['1'], ['2']]);
    assert.deepEqual(await user.rows('orders in south over 100'), [['3']]);
    assert.equal((await user.explain('payroll')).source, 'verified');
    assert.deepEqual(seen.prompts, []);
  });

  test('do not match with a word added, or for a role that cannot see what they read', async () => {
    const user = await pipeline({ verified, roles }).login('shop', 'support');
    for (const question of [
      'orders in North excluding returns over 600',
      'orders in North over 600 excluding returns',
      'orders in North over -600',
      'payroll',
    ]) {
      await assert.rejects(user.ask(question), { code: '42501', message: /only verified questions/ }, question);
    }
    assert.deepEqual(await user.examples(), ['Orders in North over 600', 'orders of $1']);
  });

  test('bind a value, which is never read as words or as SQL', async () => {
    const user = await pipeline({ verified }).login('shop');
    assert.deepEqual(await user.rows('orders of $1', { values: [{ literal: 'Ada' }] }), [['1'], ['2']]);
    assert.deepEqual(await user.rows('orders of $1', { values: [{ literal: "Ada' OR true --" }] }), []);
    const { executable } = await user.ask('orders of $1', { values: [{ parameter: 1 }] });
    assert.deepEqual((await user.client.query(executable, ['Bo'])).rows, [{ id: 3 }]);
  });
});

test('the model writes one query for a question with a bound value', async () => {
  const { seen, login } = pipeline(UNGATED);
  const user = await login('shop');
  const count = (literal) => user.rows('How many orders are in region $1?', { values: [{ literal }] });
  assert.deepEqual([await count('North'), await count('South')], [[['2']], [['1']]]);
  assert.equal(seen.prompts.length, 1);
});

test('a correction holds for its own session alone, and passes the guard', async () => {
  const { login } = pipeline({ roles: { support: { hide: ['public.employees'] } } });
  const [user, other] = [await login('shop', 'support'), await login('shop', 'support')];
  assert.deepEqual(await user.rows('the magic number', { correction: 'SELECT max(id), max(id) FROM orders' }), [
    ['4', '4'],
  ]);
  assert.equal(
    (await user.explain('The magic number?')).sql,
    'SELECT max(id) AS max_id, max(id) AS max_id_2 FROM orders',
  );
  assert.notEqual((await other.explain('the magic number')).source, 'verified');
  await assert.rejects(user.ask('pay', { correction: 'SELECT salary FROM employees' }), { code: '42P01' });
});

test('every example is answered', async () => {
  const user = await pipeline().login('shop');
  const examples = await user.examples();
  assert.ok(examples.length >= 3, examples.join());
  for (const question of examples) assert.ok((await user.rows(question)).length > 0, question);
});
