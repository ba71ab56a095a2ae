import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { SHOP, startAsking, UNGATED } from './asking.js';

const { engine, createDatabase, pipeline } = await startAsking();
await createDatabase('shop', SHOP);

describe('at the default settings', () => {
  test('a plain question is answered, and comes from the cache the second time', async () => {
    const { seen, login } = pipeline();
    const user = await login('shop');
    assert.deepEqual(await user.rows('What is the average salary of employees?'), [['200.0000000000000000']]);
    const generations = seen.generations;
    const again = await user.explain('What is the average salary of employees?');
    assert.deepEqual(
      [again.source, again.sql, seen.generations],
      ['cached', 'SELECT avg(salary) AS avg_salary FROM public.employees', generations],
    );
  });

  test('a refusal writes no SQL, and says which words nothing supports', async () => {
    const { seen, login } = pipeline();
    const user = await login('shop');
    await assert.rejects(user.ask('What is the average age of employees?'), {
      code: 'QA001',
      detail: /matches "age"/,
      hint: /employees\.salary/,
    });
    for (const question of ['Who won the world cup in 2010?', 'Delete all cancelled orders', 'only in Spain']) {
      await assert.rejects(user.ask(question), { code: 'QA001' }, question);
    }
    assert.equal(seen.generations, 0);
    assert.deepEqual(
      seen.records.map(({ decision, code }) => `${decision} ${code}`),
      Array(4).fill('refuse QA001'),
    );
  });

  test('a value that is not stored is never swapped for one that is', async () => {
    const user = await pipeline().login('shop');
    const { decision, sql } = await user.explain('How many customers are in Austria?', 'force');
    assert.equal(decision, 'refuse');
    assert.doesNotMatch(sql ?? '', /Spain|Germany/);
  });

  test('the first question after a REVOKE, a GRANT or a SET ROLE sees it', async () => {
    const { login } = pipeline();
    const [admin, user] = [await login('shop'), await login('shop')];
    const question = 'What is the highest salary of employees?';
    await admin.client.query('CREATE ROLE clerk; GRANT SELECT (id, name) ON employees TO clerk');
    assert.deepEqual(await user.rows(question), [['300']]);
    await user.client.query('SET ROLE clerk');
    await assert.rejects(user.ask(question), { code: 'QA001' });
    await admin.client.query('GRANT SELECT (salary) ON employees TO clerk');
    assert.deepEqual(await user.rows(question), [['300']]);
    await admin.client.query('REVOKE ALL ON employees FROM clerk');
    await assert.rejects(user.ask(question), { code: '42501', message: /cannot see any table/ });
  });
});

test('EXPLAIN stops at the gate, or writes SQL past it, as asked', async () => {
  const user = await pipeline({ gate: { threshold: 1 } }).login('shop');
  const rows = [];
  for (const mode of ['plain', 'gate', 'force']) rows.push(await user.explain('How many orders are there?', mode));
  assert.deepEqual(
    rows.map(({ code, sql }) => [code, sql]),
    [
      ['QA001', null],
      ['QA001', null],
      ['QA001', 'SELECT count(*) FROM public.orders'],
    ],
  );
});

test('a query under min_confidence is QA002, with the best guess', async () => {
  const user = await pipeline({ answers: { min_confidence: 1 } }).login('shop');
  await assert.rejects(user.ask('How many orders are there?'), {
    code: 'QA002',
    detail: /best guess was: SELECT count\(\*\) FROM public.orders/,
  });
});

test('a stored value is found despite a typo, and the answer says how it was read', async () => {
  const user = await pipeline(UNGATED).login('shop');
  const { sql, notes } = await user.ask('How many customers are in germny?');
  assert.match(sql, /country = 'Germany'/);
  assert.ok(notes.includes(`"germny" was read as 'Germany'.`), notes.join());
});

test('a value beyond the sample of a large table is found through its index', async () => {
  await createDatabase(
    'large',
    `CREATE TABLE people (id int PRIMARY KEY, name text UNIQUE, age int);
    INSERT INTO people SELECT n, md5(n::text), 1 FROM generate_series(1, 20000) n; INSERT INTO people VALUES (0, 'Zed Quill', 44)`,
  );
  const { seen, login } = pipeline(UNGATED);
  assert.deepEqual(await (await login('large')).rows('What is the age of zed quill?'), [['44']]);
  assert.match(seen.prompts[0], /-- people \. name = 'Zed Quill'/);
});

test('limits on cost and rate have codes of their own', async () => {
  const roles = { support: { limits: { cost: 0.001, questions_per_minute: 1 } } };
  const user = await pipeline({ ...UNGATED, roles }).login('shop', 'support');
  await assert.rejects(user.ask('How many orders are there?'), { code: 'QA003' });
  await assert.rejects(user.ask('How many orders are there?'), { code: '53400', hint: /Ask again in \d+ s/ });
});

describe('bad input is an error that names its cause, and never a refusal', () => {
  test('an empty or over-long question', async () => {
    const user = await pipeline().login('shop');
    await assert.rejects(user.ask(' \n'), { code: '22023', message: 'question is empty' });
    await assert.rejects(user.ask('why '.repeat(300)), { code: '54000', message: 'question is too long' });
  });

  test('a prompt too large for the model', async () => {
    const user = await pipeline({ glossary: { orders: 'one and '.repeat(1500) } }).login('shop');
    await assert.rejects(user.ask('How many orders are there?'), { code: '54000', message: /token/ });
  });

  test('a crashed model, which then restarts', async () => {
    const user = await pipeline(UNGATED).login('shop');
    process.kill(engine.pid, 'SIGSTOP');
    const asked = user.ask('How many employees are there?');
    setTimeout(() => process.kill(engine.pid, 'SIGKILL'), 1000);
    await assert.rejects(asked, { code: '58000', message: /model/ });
    assert.deepEqual(await user.rows('How many employees are there?'), [['2']]);
  });
});
