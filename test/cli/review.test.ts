import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadConfig } from '../../src/config/load.js';
import { runCli } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const line = (fields: object) =>
  `${JSON.stringify({ event: 'question', database: 'shop', loginRole: 'analyst', mode: 'ask', ...fields })}\n`;
const refusal = (question: string) => line({ question, decision: 'refuse', code: 'QA001', reason: 'not there' });
const proposal = (question: string, correction: string, decision = 'answer') =>
  line({ question, correction, decision });

const FILES = {
  'audit.jsonl': [
    refusal('weather'),
    refusal('Churn rate?'),
    proposal('big orders', "SELECT '#1: big' FROM orders"),
    proposal('big orders', 'SELECT 2'),
    proposal('salaries', 'SELECT salary FROM hidden', 'error'),
    proposal('old one', 'SELECT 3'),
    line({ decision: 'refuse', code: 'QA001' }),
    '{"event":"question","datab',
  ].join(''),
  'audit.jsonl.1.gz': gzipSync(refusal('churn  rate')),
  'askgate.yaml': '# Ours.\nverified:\n  - question: Old one? # by finance\n    sql: SELECT 0\n',
};

async function startReview() {
  const cwd = scratchFolder(FILES);
  const review = (...args: string[]) => runCli(['review', 'audit.jsonl', 'audit.jsonl.1.gz', ...args], { cwd });
  const listing = await review();
  const idOf = (sql: string) => new RegExp(`\\[(\\w+)\\] ${sql}`).exec(listing.stdout)![1]!;
  return { review, listing, idOf, config: path.join(cwd, 'askgate.yaml') };
}

test('refusals are grouped across logs, the most frequent first, and what was left out is said', async () => {
  const { stdout, stderr } = (await startReview()).listing;
  assert.match(stdout, /Refused questions: 2\n +2x Churn rate\?\n.*1x weather.*Proposed corrections: 3/s);
  assert.doesNotMatch(stdout, /salaries/);
  assert.match(stdout, /1 question that the log has redacted/);
  assert.match(stderr, /audit.jsonl: left out 1 line/);
});

test('approving adds or replaces a verified question, keeps comments, and takes it off the list', async () => {
  const { review, idOf, config } = await startReview();
  assert.equal((await review('--approve', idOf("SELECT '#1"), idOf('SELECT 3'))).code, 0);
  assert.deepEqual(loadConfig(config).config.verified, [
    { question: 'Old one?', sql: 'SELECT 3' },
    { question: 'big orders', sql: "SELECT '#1: big' FROM orders" },
  ]);
  assert.match(readFileSync(config, 'utf8'), /# Ours.*# by finance/s);
  assert.match((await review()).stdout, /Proposed corrections: 1\n/);
});

test('a wrong id, or two answers to one question, changes nothing', async () => {
  const { review, idOf, config } = await startReview();
  assert.match((await review('--approve', idOf('SELECT 3'), 'nope')).stderr, /no proposal .* "nope"/);
  assert.match((await review('--approve', idOf("SELECT '#1"), idOf('SELECT 2'))).stderr, /the same question/);
  assert.equal(readFileSync(config, 'utf8'), FILES['askgate.yaml']);
});

test('a missing file, or one that is no audit log, is an error', async () => {
  const cwd = scratchFolder(FILES);
  assert.match((await runCli(['review', 'askgate.yaml'], { cwd })).stderr, /is not an audit log/);
  assert.match((await runCli(['review', 'absent'], { cwd })).stderr, /could not read "absent": ENOENT/);
});
