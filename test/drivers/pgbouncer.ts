import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test, type TestContext } from 'node:test';
import { postgresUrl } from '../../src/db/url.js';
import { connect, freePort } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { jdbc, psql, QUESTION } from './drivers.js';
import type { Shop } from './shop.js';

const ROLES = ['analyst', 'support'] as const;

/** Resolves to its port. Each transaction ends with DISCARD ALL, so nothing can work by meeting the same backend. */
async function startPgbouncer(t: TestContext, shop: Shop): Promise<number> {
  const port = await freePort();
  const logins = ROLES.map((role) => shop.login(role, port));
  const cwd = scratchFolder({
    'users.txt': logins.map(({ user, password }) => `"${user}" "${password}"\n`).join(''),
    'pgbouncer.ini': `[databases]
* = host=127.0.0.1 port=${shop.ports.direct}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 2
server_reset_query_always = 1
ignore_startup_parameters = extra_float_digits
`,
  });
  const account = process.getuid?.() === 0 ? ['--user', 'nobody'] : [];
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const pgbouncer = spawn('pgbouncer', [...account, 'pgbouncer.ini'], { cwd, env });
  t.after(() => void pgbouncer.kill('SIGQUIT'));
  await once(pgbouncer, 'spawn');
  const log: string[] = [];
  return new Promise((resolve, reject) => {
    createInterface(pgbouncer.stderr)
      .on('line', (line) => (line.includes('process up') ? resolve(port) : log.push(line)))
      .on('close', () => reject(new Error(log.join('\n'))));
  });
}

export function testPgbouncer(shop: Shop): void {
  test('psql and pgJDBC ask through pgbouncer in transaction mode', async (t) => {
    const port = await shop.proxy({ upstream: await startPgbouncer(t, shop) });
    for (const role of ROLES) {
      await shop.assertAnswers(psql, role, port);
      await shop.assertAnswers(jdbc, role, port, { JDBC_OPTIONS: 'prepareThreshold=0' });
    }
  });

  test('more clients than pgbouncer has backends each get their own rows, after failures too', async (t) => {
    const port = await shop.proxy({ upstream: await startPgbouncer(t, shop) });
    const sessions = [...ROLES, ...ROLES, ...ROLES, ...ROLES].map(async (role) => {
      const client = await connect(postgresUrl(shop.login(role, port)));
      for (let round = 0; round < 5; round++) {
        const { rows } = await client.query('ASK $1', [QUESTION]);
        assert.equal(rows.map(({ email }) => email).join('\n'), shop.rows[role].json);
        await assert.rejects(client.query(`BEGIN; SELECT 1 / 0 FROM ask('${QUESTION}')`), { code: '22012' });
        await client.query('ROLLBACK');
      }
      await client.end();
    });
    await Promise.all(sessions);
  });
}
