import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cli, runCli } from '../support/cli.js';
import { connect, type EmbeddedPostgres, runSql, startPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { ANSWERABLE, OFF_TOPIC, SHOP } from './shop.js';

const CONFIG = 'audit: { file: audit.jsonl }\nmetrics: { listen: 0 }\n';
const cwd = scratchFolder({ 'askgate.yaml': CONFIG });

let postgres: EmbeddedPostgres;
let server: Cli;
let port: number;
let metricsAddress: string | undefined;

const get = (page: string) => fetch(`http://${metricsAddress}${page}`);
const auditLines = () =>
  readFileSync(path.join(cwd, 'audit.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

before(async () => {
  postgres = await startPostgres();
  await runSql(postgres.url(), SHOP);
  server = new Cli(['serve', '--upstream', postgres.url(), '--listen', '127.0.0.1:0'], { cwd });
  port = Number((await server.printed(/psql -h 127.0.0.1 -p (\d+) -U postgres -d postgres/))[1]);
  [, metricsAddress] = await server.printed(/health are on (\S+)\./);
});
after(() => Promise.all([server.stop(), postgres.stop()]));

test('a question is answered, audited and counted', async () => {
  const client = await connect(postgres.url({ port }), { application_name: 'reports' });
  await client.query(`/* user: 17 */ ASK '${ANSWERABLE}'`);
  await assert.rejects(client.query(`ASK '${OFF_TOPIC}'`), { code: 'QA001' });
  await client.end();

  const [answer, refusal] = auditLines();
  const expected = {
    loginRole: 'postgres',
    applicationName: 'reports',
    comment: '/* user: 17 */',
    decision: 'answer',
    rows: 1,
  };
  assert.deepEqual(answer, { ...answer, ...expected });
  assert.ok(answer.ms.model > 0 && answer.ms.model < answer.ms.total);
  assert.deepEqual([refusal.question, refusal.code], [OFF_TOPIC, 'QA001']);
  assert.match(await (await get('/metrics')).text(), /askgate_questions_total\{.*code="QA001".*\} 1\n/);
});

test('health follows Postgres', async () => {
  assert.equal((await get('/health')).status, 200);
  await postgres.halt();
  const sick = await get('/health');
  await postgres.resume();
  assert.equal(sick.status, 503);
  assert.match(await sick.text(), /could not reach Postgres/);
  assert.equal((await get('/other')).status, 404);
});

test('a changed config takes effect under the same command-line options, and a broken one does not', async () => {
  writeFileSync(path.join(cwd, 'askgate.yaml'), `${CONFIG}roles: { postgres: { hide: [public.orders] } }\n`);
  await server.printed(/reloaded the configuration/);
  writeFileSync(path.join(cwd, 'askgate.yaml'), 'roles: [');
  await server.printed(/kept the last good configuration/);
  await assert.rejects(runSql(postgres.url({ port }), 'SELECT * FROM orders'), /orders/);
  assert.equal(auditLines().at(-1).event, 'denial');
});

test('a busy port is named, and the command exits', async () => {
  const { code, stderr } = await runCli(['serve', '--upstream', postgres.url(), '--listen', String(port)]);
  assert.equal(code, 1);
  assert.match(stderr, new RegExp(`^askgate: .*${port}.*in use`, 'm'));
});

test('SIGTERM lets a running statement finish, and health says so meanwhile', async () => {
  const blocker = await connect(postgres.url());
  await blocker.query('BEGIN; LOCK customers');
  const running = runSql(postgres.url({ port }), 'SELECT count(*) FROM customers');
  while ((await blocker.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount === 0) await sleep(20);

  const exited = server.stop();
  await server.printed(/stopping once/);
  assert.equal(await (await get('/health')).text(), 'draining\n');
  await blocker.end();
  assert.deepEqual(await running, [{ count: '3' }]);
  assert.equal(await exited, 0);
});
