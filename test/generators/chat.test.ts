import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { runCli } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { completion, fenced, mockServer, sure } from './mock-server.js';
import { startShop } from './shop.js';

const shop = await startShop();

const QUESTION = 'How many customers are there?';
const COUNT = 'SELECT count(*) FROM customers';
const IN_SPAIN = `${COUNT} c WHERE c.country = 'Spain'`;

async function askingOf(replies, { generator = {}, ...settings } = {}, role = undefined) {
  const server = await mockServer(...replies);
  const user = await shop.asking({ ...settings, generator: { url: server.url, ...generator } }, role);
  return { server, user, lastMessage: () => server.requests.at(-1).body.messages.at(-1).content };
}

describe('answers', () => {
  test("aliases, a CTE and a join are kept, and put in the database's names", async () => {
    const { server, user } = await askingOf([
      sure(`WITH spent AS (SELECT o.customer_id, SUM(o.total) AS amount FROM orders o GROUP BY o.customer_id)
            SELECT c.name, s.amount FROM customers c LEFT JOIN spent s ON s.customer_id = c.id ORDER BY c.name`),
    ]);
    const rows = await user.rows('Total of orders for each customer');
    assert.deepEqual(rows, [
      ['Ada', '30'],
      ['Bo', null],
      ['Cy', '5'],
    ]);
    const ddl = `CREATE TABLE orders (
  id integer PRIMARY KEY,
  customer_id integer REFERENCES customers (id),
  total numeric -- in euros
);`;
    assert.ok(server.heard().includes(ddl), server.heard());
  });

  test('a key of several columns has a line of its own, and a comment stays on its line', async () => {
    const { server, user } = await askingOf([sure(COUNT)]);
    await user.client.query(`CREATE TABLE seats (line int, place int, PRIMARY KEY (line, place));
      COMMENT ON TABLE seats IS 'one\ntwo'`);
    await user.ask(QUESTION);
    assert.match(server.heard(), /seats \( -- one two\n[^;]*NOT NULL,\n {2}PRIMARY KEY \(line, place\)\n\);/);
  });

  test('the cache and the gate spare the server, until what it would be told changes', async () => {
    const { server, user } = await askingOf([sure(COUNT)]);
    await assert.rejects(user.ask('How is the weather?'), { code: 'QA001' });
    const sources = [(await user.explain(QUESTION)).source, (await user.explain(QUESTION)).source];
    assert.deepEqual([sources, server.requests.length], [['generated', 'cached'], 1]);
    await user.client.query('ALTER TABLE payroll ALTER salary TYPE numeric(9, 2)');
    assert.equal((await user.explain(QUESTION)).source, 'generated');
  });

  test('a bound value is a parameter, and is not sent', async () => {
    const { server, user } = await askingOf([sure(`${COUNT} c WHERE c.country = $1`)]);
    assert.deepEqual(await user.rows('How many customers are in $1?', { values: [{ literal: 'Germany' }] }), [['1']]);
    assert.doesNotMatch(server.heard(), /Germany/);
  });

  test('a hidden table is not sent, and a query of it or a write never runs', async () => {
    const roles = { support: { hide: ['public.payroll'] } };
    const replies = [
      'SELECT salary FROM payroll',
      `WITH gone AS (DELETE FROM orders RETURNING id) ${COUNT}`,
      `${COUNT}; DROP TABLE orders`,
    ];
    const { server, user } = await askingOf(replies.map(sure), { roles }, 'support');
    await assert.rejects(user.ask(QUESTION), { code: 'QA002', message: /could not write a valid query/ });
    assert.doesNotMatch(JSON.stringify(server.requests[0].body), /payroll|salary/);
  });

  test('askgate try uses the server that the config names', async () => {
    const server = await mockServer(sure(`SELECT count(*) AS from_the_server FROM customers`));
    const cwd = scratchFolder({ 'askgate.yaml': `gate: { threshold: 0 }\ngenerator: { url: "${server.url}" }` });
    const { code, stdout, stderr } = await runCli(['try', shop.url], { cwd, input: `${QUESTION}\n` });
    assert.equal(code, 0, stderr);
    assert.match(stdout, /from_the_server[^]*\b3\b/);
  });
});

describe('repair', () => {
  test("is told the mender's error and then Postgres's, and lowers the confidence", async () => {
    const { server, user } = await askingOf(
      ['SELECT age FROM customers', 'SELECT sum(name) FROM customers', COUNT].map(sure),
    );
    assert.equal((await user.explain(QUESTION)).confidence.toFixed(3), '0.576');
    const { messages } = server.requests[2].body;
    assert.deepEqual(messages.map(({ role }) => role).join(), 'system,user,assistant,user,assistant,user');
    assert.match(messages[3].content, /there is no column "age"/);
    assert.match(messages[5].content, /function (pg_catalog\.)?sum\(text\) does not exist/);
  });

  test('gives up after two tries', async () => {
    const { server, user } = await askingOf([completion('Hello.')]);
    await assert.rejects(user.ask(QUESTION), { code: 'QA002', detail: /has no SELECT/ });
    assert.equal(server.requests.length, 3);
  });

  test('does not press a model that declines', async () => {
    const { server, user } = await askingOf([completion('CANNOT ANSWER'), sure(COUNT)]);
    await assert.rejects(user.ask(QUESTION), { code: 'QA002', detail: /no way to answer/ });
    assert.equal(server.requests.length, 1);
  });
});

describe('confidence', () => {
  test("comes from token probabilities, against the generator's own default or the DBA's", async () => {
    const withProbability = (probability) => [completion(fenced(COUNT), { probability })];
    assert.deepEqual(await (await askingOf(withProbability(0.6))).user.rows(QUESTION), [['3']]);
    const { user } = await askingOf(withProbability(0.4));
    await assert.rejects(user.ask(QUESTION), { code: 'QA002', detail: /is 40%, and 50% is needed/ });
    const lenient = await askingOf(withProbability(0.4), { answers: { min_confidence: 0.3 } });
    assert.deepEqual(await lenient.user.rows(QUESTION), [['3']]);
  });

  test('comes from agreement without them, and the majority overrules the first reply', async () => {
    const replies = ['SELECT max(id) FROM customers', COUNT, 'select count(*) as n from customers c', 'Hello.', COUNT];
    const { server, user } = await askingOf(replies.map((sql) => completion(sql)));
    const { sql, confidence } = await user.explain(QUESTION);
    assert.match(sql, /count/);
    assert.equal(confidence.toFixed(2), '0.60');
    assert.deepEqual(
      server.requests.map(({ body }) => body.temperature),
      [0, 0.7, 0.7, 0.7, 0.7],
    );
  });

  test('is lowered by the same doubts as for the built-in model', async () => {
    const { user } = await askingOf([sure(COUNT)]);
    await assert.rejects(user.ask('How many customers are in Spain?'), {
      code: 'QA002',
      detail: /does not use "spain"/,
    });
  });
});

describe('stored values', () => {
  test('stay here by default, and the spelling is still put right', async () => {
    const { server, user } = await askingOf([sure(IN_SPAIN)]);
    assert.deepEqual(await user.rows('How many customers are in Spain?'), [['2']]);
    assert.doesNotMatch(server.heard(), /SPAIN|Germany|Ada|platinum|customers\.country/);
  });

  test('are sent with send_values', async () => {
    const { server, user } = await askingOf([sure(IN_SPAIN)], { generator: { send_values: true } });
    await user.ask('How many customers are in Spain?');
    assert.match(server.heard(), /one of 'bronze', 'platinum'[^]*customers\.country = 'SPAIN'/);
  });

  test('are in an error sent for repair only with send_values', async () => {
    const admin = await shop.asking({});
    await admin.client.query(`CREATE VIEW vault AS SELECT 'top "secret"'::text AS code`);
    const replies = ['SELECT code::int FROM vault', COUNT].map(sure);
    for (const [send_values, expected] of [
      [true, /integer: "top "secret""/],
      [false, /^That failed: PostgreSQL rejected the query with SQLSTATE 22P02\.\n/],
    ]) {
      const { user, lastMessage } = await askingOf(replies, { generator: { send_values } });
      await user.explain(QUESTION);
      assert.match(lastMessage(), expected);
    }
  });

  test("do not include the model's own constant, which an error may quote back", async () => {
    const { user, lastMessage } = await askingOf([`${COUNT} WHERE id = 'many'`, COUNT].map(sure));
    await user.explain(QUESTION);
    assert.match(lastMessage(), /integer: "many"/);
  });
});

test('a schema that is cut for the gate reaches the generator whole', async () => {
  const { server, user } = await askingOf([sure(COUNT)]);
  const columns = Array.from({ length: 20 }, (_, at) => `reading_${at} int`).join();
  const tables = Array.from({ length: 12 }, (_, at) => `CREATE TABLE sensor_${at} (${columns})`);
  await user.client.query(tables.join(';'));
  assert.deepEqual(await user.rows(QUESTION), [['3']]);
  assert.equal(server.heard().match(/reading_/g).length, 240);
  assert.equal((await user.explain(QUESTION)).source, 'cached');
});
