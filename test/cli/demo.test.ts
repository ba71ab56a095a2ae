import assert from 'node:assert/strict';
import { chmodSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type TestContext, test } from 'node:test';
import { Cli } from '../support/cli.js';
import { connect, runSql } from '../support/postgres.js';

function startDemo(t: TestContext) {
  const temporary = mkdtempSync(path.join(tmpdir(), 'askgate-demo-'));
  // Under root, Postgres runs as another account.
  chmodSync(temporary, 0o755);
  const demo = new Cli(['demo'], { env: { TMPDIR: temporary } });
  t.after(() => demo.stop().then(() => rmSync(temporary, { recursive: true })));
  const leftovers = () => readdirSync(temporary).filter((name) => name.startsWith('askgate'));
  return { demo, leftovers };
}

test('the demo', async (t) => {
  const { demo, leftovers } = startDemo(t);
  await demo.printed(/The demo is up/);
  const [analyst = '', support = ''] = demo.stdout.match(/postgres:\/\/\S+/g) ?? [];

  await t.test('answers a question, refuses it to the role that lacks the column, and refuses one off topic', () => {
    const [, answered = '', lacking = '', offTopic = ''] = demo.stdout.split(/^\w+> /m);
    assert.match(answered, /ORDER BY \S*salary DESC.*\(5 rows\)/s);
    assert.match(lacking, /REFUSED \(QA001\)/);
    assert.match(offTopic, /REFUSED \(QA001\)/);
  });

  await t.test('prints URLs that work', async () => {
    const [asked] = await runSql(analyst, "ASK 'How many customers are there?'");
    assert.deepEqual(Object.values(asked ?? {}), ['900']);
  });

  await t.test('gives support a hidden table, a mask and a row filter', async () => {
    await assert.rejects(runSql(support, 'SELECT * FROM suppliers'), /suppliers/);
    assert.deepEqual(await runSql(support, 'SELECT DISTINCT email FROM customers'), [{ email: '***@example.com' }]);
    assert.deepEqual(await runSql(support, 'SELECT DISTINCT region FROM orders'), [{ region: 'Europe' }]);
  });

  await t.test('leaves nothing after Ctrl-C, even with a client connected', async () => {
    const client = await connect(analyst);
    const { rows } = await client.query("SELECT current_setting('port')::int AS port");
    demo.pressCtrlC();
    assert.equal(await demo.exited, 0);
    assert.deepEqual(leftovers(), []);
    await assert.rejects(connect(analyst), { code: 'ECONNREFUSED' });
    await assert.rejects(connect(`postgres://127.0.0.1:${rows[0].port}`), { code: 'ECONNREFUSED' });
    assert.doesNotMatch(demo.stderr, /error|warn/i);
  });
});

test('Ctrl-C during the start leaves nothing either', async (t) => {
  const { demo, leftovers } = startDemo(t);
  await demo.printed(/Starting Postgres/);
  demo.pressCtrlC();
  assert.equal(await demo.exited, 0);
  assert.deepEqual(leftovers(), []);
});
