import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, runSql, startPostgres } from '../support/postgres.js';

async function folderOf(url: string): Promise<string> {
  const [row] = await runSql(url, 'SHOW data_directory');
  return path.dirname(String(row?.data_directory));
}

test('it speaks UTF-8, takes settings and pg_hba lines, and leaves nothing when stopped', async (t) => {
  const postgres = await startPostgres({ settings: { work_mem: '7MB' }, hba: ['host template1 all all reject'] });
  t.after(() => postgres.stop());
  assert.deepEqual(await runSql(postgres.url(), 'SHOW server_encoding'), [{ server_encoding: 'UTF8' }]);
  assert.deepEqual(await runSql(postgres.url(), 'SHOW work_mem'), [{ work_mem: '7MB' }]);
  await assert.rejects(connect(postgres.url({ password: 'wrong' })), { code: '28P01' });
  await assert.rejects(connect(postgres.url({ database: 'template1' })), /pg_hba.conf rejects/);

  const folder = await folderOf(postgres.url());
  await postgres.stop();
  assert.equal(existsSync(folder), false);
  await assert.rejects(connect(postgres.url()), { code: 'ECONNREFUSED' });
});

test("a server that cannot start gives Postgres's own reason", async () => {
  await assert.rejects(startPostgres({ settings: { work_mem: 'plenty' } }), /invalid value for parameter "work_mem"/);
});

test('it leaves nothing even when its process is killed', { timeout: 60_000 }, async () => {
  const support = new URL('../support/postgres.ts', import.meta.url);
  const script = `import('${support}').then((module) => module.startPostgres()).then((server) => console.log(server.url()))`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '--eval', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const url = String(await once(owner.stdout, 'data')).trim();
  const folder = await folderOf(url);

  owner.kill('SIGKILL');
  while (existsSync(folder)) await sleep(100);
  await assert.rejects(connect(url), { code: 'ECONNREFUSED' });
});
