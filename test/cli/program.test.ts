import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseRate } from '../../src/cli/arguments.js';
import { psqlLine } from '../../src/cli/psql-line.js';
import { formatTable } from '../../src/cli/terminal.js';
import { runCli } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

test('--version and --help succeed, and help has examples', async () => {
  assert.match((await runCli(['--version'])).stdout, /^\d+\.\d+\.\d+\n$/);
  const { code, stdout } = await runCli(['serve', '--help']);
  assert.equal(code, 0);
  assert.match(stdout, /Examples:\n {2}askgate serve --upstream/);
});

test('a usage error exits with 2', async () => {
  for (const args of [[], ['serv'], ['eval', 'q.csv', '--limit', 'ten'], ['calibrate', 'q.csv']]) {
    const { code, stdout } = await runCli(args);
    assert.deepEqual({ args, code, stdout }, { args, code: 2, stdout: '' });
  }
});

test('a failure exits with 1 and gives its cause, with no stack trace and no colour', async () => {
  const cwd = scratchFolder({ 'askgate.yaml': 'listen: 6543\nupstrem: localhost\n' });
  const { code, stderr } = await runCli(['serve'], { cwd });
  assert.equal(code, 1);
  assert.equal(stderr, 'askgate: askgate.yaml:2: upstrem: no such key; did you mean "upstream"?\n');
});

test('a rate is a percentage or a fraction, and never a guess between them', () => {
  assert.deepEqual(['5%', '0.05', '.5%', '0'].map(parseRate), [0.05, 0.05, 0.005, 0]);
  for (const text of ['1', '5', '100%', '-1%', '', 'five']) assert.throws(() => parseRate(text), /5% or 0.05/);
});

test('the psql line reaches the listener, has no password, and is safe to paste', () => {
  assert.equal(psqlLine({ host: '0.0.0.0', port: 6543 }, 'db:5432'), 'psql -h 127.0.0.1 -p 6543');
  assert.equal(
    psqlLine({ path: '/run/askgate/.s.PGSQL.7000' }, "postgres://me:secret@db/it's%20$HOME"),
    String.raw`psql -h /run/askgate -p 7000 -U me -d 'it'\''s $HOME'`,
  );
});

test('a stored value cannot send commands to the terminal', () => {
  assert.match(formatTable(['note'], [['\u001b[2J\rgone']]), /│ \\u001b\[2J\\u000dgone │/);
});
