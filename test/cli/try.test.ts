import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { runCli } from '../support/cli.js';
import { type EmbeddedPostgres, runSql, startPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { ANSWERABLE, OFF_TOPIC, SHOP } from './shop.js';

let postgres: EmbeddedPostgres;
before(async () => {
  postgres = await startPostgres();
  await runSql(postgres.url(), SHOP);
});
after(() => postgres.stop());

test('questions from a pipe get SQL, confidence and rows, or a refusal and exit code 3', async () => {
  const input = `\ufeff${ANSWERABLE}\r\n\r\n${OFF_TOPIC}\r\nEXPLAIN (GATE) ASK '${OFF_TOPIC}';\nSELECT * FROM ask_examples()`;
  const { code, stdout } = await runCli(['try', postgres.url()], { input });
  assert.match(stdout, /^postgres> How many.*\nSELECT count.*\nConfidence: \d+%\n[^]*│ +3 │[^]*\(1 row\)/);
  assert.match(stdout, /REFUSED \(QA001\)[^]*decision: refuse[^]*ask_examples\(\)\n\w+/);
  assert.equal(code, 3);
});

test('it writes nothing, keeps to the row limit, and goes on after an error', async () => {
  const cwd = scratchFolder({ 'askgate.yaml': 'roles: { postgres: { limits: { rows: 5 } } }' });
  const input = [
    "ASK 'wipe' AS WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
    "ASK 'x'; DELETE FROM orders",
    "ASK 'all orders' AS SELECT * FROM orders",
    "ASK 'order count' AS SELECT count(*) FROM orders",
  ].join('\n');
  const { code, stdout } = await runCli(['try', postgres.url()], { input, cwd });
  assert.match(stdout, /ERROR:.*ERROR:.*REFUSED \(QA003\).*│ +7 │/s);
  assert.equal(code, 1);
});
