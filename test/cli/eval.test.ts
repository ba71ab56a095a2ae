import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { loadConfig } from '../../src/config/load.js';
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

const jsonl = (items: object[]) => items.map((item) => JSON.stringify(item)).join('\n');
const readJson = (cwd: string) => JSON.parse(readFileSync(path.join(cwd, 'out.json'), 'utf8'));

test('with no server it loads the dumps, and judges answers by their rows', async () => {
  const questions = [
    { question: ANSWERABLE, sql: ['SELECT 99', 'SELECT 3.0;'] },
    { question: ANSWERABLE, sql: ['SELECT 4'] },
    { question: ANSWERABLE, sql: ['SELECT 4'], flags: ['doubtful'] },
    { question: OFF_TOPIC, answerable: false, category: 'off_topic' },
  ].map((item) => ({ ...item, db: 'shop' }));
  const cwd = scratchFolder({ 'set/dev.jsonl': jsonl(questions), 'set/databases/shop.sql': SHOP });
  const { code, stdout, stderr } = await runCli(['eval', 'set/dev.jsonl', '--json', 'out.json', '--html', 'out.html'], {
    cwd,
  });

  assert.equal(code, 0, stderr);
  assert.match(stdout, /AUROC +│ 100.0.*off_topic.*Accuracy, refusal off +│ 50.0% \(1 of 2;/s);
  assert.deepEqual(
    readJson(cwd).results.map(({ right }: { right: unknown }) => right),
    [true, false, null, null],
  );
  assert.match(readFileSync(path.join(cwd, 'out.html'), 'utf8'), /Wrong answers \(1\)/);
});

test('gold queries cannot write, and a question that cannot be scored fails the run after the others', async () => {
  const csv = `question;sql\n${ANSWERABLE};DELETE FROM orders\n${'why '.repeat(500)};SELECT 1\n${ANSWERABLE};SELECT 3\n`;
  const rateLimit = 'roles: { postgres: { limits: { questions_per_minute: 1 } } }';
  const cwd = scratchFolder({ 'q.csv': csv, 'askgate.yaml': rateLimit });
  const { code, stdout, stderr } = await runCli(['eval', 'q.csv', '--url', postgres.url()], { cwd });
  assert.equal(code, 1);
  assert.match(stderr, /line 2: its gold query failed: .*read-only.*line 3: question is too long/s);
  assert.match(stdout, /Accuracy, refusal off +│ 50.0%/);
});

test("a config's verified questions serve as labels, and are put to the model", async () => {
  const cwd = scratchFolder({ 'askgate.yaml': `verified: [{ question: "${ANSWERABLE}", sql: SELECT 4 }]` });
  await runCli(['eval', 'askgate.yaml', '--url', postgres.url(), '--json', 'out.json'], { cwd });
  const [{ explanation, right }] = readJson(cwd).results;
  assert.deepEqual([explanation.source, right], ['generated', false]);
});

test('calibrate writes settings under which eval finds what it promised', async () => {
  const questions = Array.from({ length: 20 }, (_, index) => ({
    question: `How many orders have a total above ${5 * index + 1}?`,
    sql: `SELECT count(*) FROM orders WHERE total > ${5 * index + 1}`,
  }));
  const cwd = scratchFolder({ 'q.jsonl': jsonl(questions), 'askgate.yaml': '# Ours.\nauth: relay\n' });
  const source = ['q.jsonl', '--url', postgres.url()];
  const { stdout } = await runCli(['calibrate', ...source, '--false-refusals', '10%', '--precision', '80%'], { cwd });
  const refused = Number(/answerable, refused: .*\((\d+) of 20; /.exec(stdout)?.[1]);
  assert.ok(refused <= 2, stdout);

  const file = path.join(cwd, 'askgate.yaml');
  assert.match(readFileSync(file, 'utf8'), /^# Ours/);
  assert.ok(stdout.includes(`answers.min_confidence: ${loadConfig(file).config.answers.min_confidence}\n`));
  await runCli(['eval', ...source, '--gate-only', '--json', 'out.json'], { cwd });
  const { gate, answers } = readJson(cwd).summary;
  assert.deepEqual([gate.falseRefusals.count, answers], [refused, null]);
});

test('a mistake in the arguments is found before the model starts', async () => {
  const cwd = scratchFolder({ 'q.jsonl': jsonl([{ question: ANSWERABLE, answerable: true }]) });
  assert.match((await runCli(['eval', 'q.jsonl'], { cwd })).stderr, /has no "db" to load; name a database with --url/);
  assert.match(
    (await runCli(['eval', 'q.jsonl', '--json', 'no/out.json'], { cwd })).stderr,
    /cannot write "no\/out.json"/,
  );
});
