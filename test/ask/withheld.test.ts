import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SHOP, startAsking, UNGATED } from './asking.js';

const { createDatabase, pipeline } = await startAsking();
await createDatabase('shop', SHOP);

const rules = {
  hide: ['public.employees.salary'],
  mask: { 'public.customers.email': "'***@' || split_part(email, '@', 2)" },
  rows: { 'public.orders': "region <> 'Atlantis'" },
};

test('a hidden column and an absent one are refused in the same words', async () => {
  await createDatabase('bare', `${SHOP.replace(/CREATE ROLE.*/, '')}; ALTER TABLE employees DROP salary`);
  const question = 'What is the average salary of employees?';
  const hidden = await (
    await pipeline({ roles: { support: { hide: rules.hide } } }).login('shop', 'support')
  ).explain(question, 'force');
  const absent = await (await pipeline().login('bare', 'support')).explain(question, 'force');
  assert.equal(hidden.code, 'QA001');
  assert.deepEqual(hidden, absent);
});

test("no withheld name or value reaches a role's prompt, even after another role has asked", async () => {
  const { seen, login } = pipeline({ ...UNGATED, roles: { support: rules } });
  const question = 'orders in atlantis by ada@example.com';
  await (await login('shop')).explain(question);
  assert.match(seen.prompts[0], /salary.*'ada@example.com'.*'Atlantis'/s);
  const { sql, reason } = await (await login('shop', 'support')).explain(question);
  assert.doesNotMatch(seen.prompts[1], /salary|'ada@|'Atlantis'/);
  assert.doesNotMatch(`${sql} ${reason}`, /split_part|<>/);
});

test('an answer applies the masks and row filters that its SQL does not show', async () => {
  const user = await pipeline({ ...UNGATED, roles: { support: rules } }).login('shop', 'support');
  assert.equal((await user.ask('How many orders are there?')).sql, 'SELECT count(*) FROM public.orders');
  assert.deepEqual(await user.rows('How many orders are there?'), [['3']]);
  assert.deepEqual(await user.rows('What is the email of the customer named Ada?'), [['***@example.com']]);
});

test('two sessions of one role share no values when row-level security goes by a setting', async () => {
  await createDatabase(
    'tenants',
    `CREATE TABLE projects (id int PRIMARY KEY, tenant text, title text);
    INSERT INTO projects VALUES (1, 'a', 'Project Falcon'), (2, 'b', 'Project Heron'); ANALYZE;
    ALTER TABLE projects ENABLE ROW LEVEL SECURITY; GRANT SELECT ON projects TO support;
    CREATE POLICY own ON projects USING (tenant = current_setting('app.tenant'))`,
  );
  const { seen, login } = pipeline(UNGATED);
  const explanations = [];
  for (const tenant of ['a', 'b']) {
    const user = await login('tenants', 'support');
    await user.client.query(`SET app.tenant = '${tenant}'`);
    await user.explain('What is the id of project falcon?');
    explanations.push(await user.explain('How many projects are there?'));
  }
  assert.deepEqual(
    seen.prompts.map((prompt) => prompt.includes("'Project Falcon'")),
    [true, false, false, false],
  );
  assert.deepEqual(
    explanations.map(({ source }) => source),
    ['generated', 'generated'],
  );
});

test("one session's uncommitted values reach no other", async () => {
  const { seen, login } = pipeline(UNGATED);
  const [writer, reader] = [await login('shop'), await login('shop')];
  await writer.client.query("BEGIN; INSERT INTO customers (id, country) VALUES (9, 'Narnia')");
  for (const user of [writer, reader]) await user.explain('customers in narnia', 'gate');
  await writer.client.query('ROLLBACK');
  assert.deepEqual(
    seen.prompts.map((prompt) => prompt.includes("'Narnia'")),
    [true, false],
  );
});
