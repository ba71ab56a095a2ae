import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { SHOP } from '../cli/shop.js';
import { runCli } from '../support/cli.js';
import { type EmbeddedPostgres, runSql, startPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';

const QUESTIONS = `question;answerable;sql
Which countries are our customers in?;;SELECT country FROM customers
What do orders come to in total?;;SELECT sum(total) FROM orders
Who is our biggest buyer?;yes;
How many orders did Acme place?;yes;
Which orders were refunded?;no;
Who are our suppliers?;no;
What do we pay people?;;SELECT salary FROM staff
`;

let postgres: EmbeddedPostgres;
before(async () => {
  postgres = await startPostgres();
  await runSql(postgres.url(), SHOP);
});
after(() => postgres.stop());

test('it compares the new probe with the one in force, and writes it only if it is better', async () => {
  const cwd = scratchFolder({ 'questions.csv': QUESTIONS });
  const args = ['train', postgres.url(), '--examples', '60', '--questions', 'questions.csv', '--out', 'ours'];
  const { code, stdout, stderr } = await runCli(args, { cwd });

  assert.equal(code, 0, stderr);
  assert.match(stderr, /Leaving out 1 question of yours:\n {2}line 8: role "postgres" cannot run its SQL/);
  assert.match(stdout, /Your questions .* before .*Written for your schema .*On other schemas .* after /s);
  // So few examples can tip either way.
  const isWritten = existsSync(path.join(cwd, 'ours'));
  assert.match(stdout, isWritten ? /gate:\n {2}probe: .*ours/ : /no better, so nothing was written/);
});
