import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Certificate } from '../support/certificate.js';
import { jdbc, psql, psycopg } from './drivers.js';
import type { Shop } from './shop.js';

const EXPLAINED = /auth: password/;

/** The set-ups of docs/deploying.md. psql has the system's libpq, and psycopg a current one of its own. */
export function testChannelBinding(shop: Shop, ofServer: Certificate, ofProxy: Certificate): void {
  const plainUpstream = `postgres://127.0.0.1:${shop.ports.direct}?sslmode=disable`;
  const setUps = [
    {
      name: 'no TLS upstream',
      keys: { tls: ofProxy.files, upstream: plainUpstream },
      works: 'prefer',
      fails: 'require',
    },
    { name: 'the same certificate', keys: { tls: ofServer.files }, works: 'require' },
    { name: 'auth: password', keys: { tls: ofProxy.files, auth: 'password' }, works: 'prefer', fails: 'require' },
    { name: 'two certificates', keys: { tls: ofProxy.files }, works: 'disable', fails: 'prefer', error: EXPLAINED },
  ];

  for (const { name, keys, works, fails, error = /channel binding/i } of setUps) {
    test(`with ${name}, channel_binding=${works} works${fails ? ` and ${fails} fails` : ''}`, async () => {
      const port = await shop.proxy(keys);
      for (const driver of [psql, psycopg, jdbc]) {
        const askWith = (binding: string) =>
          shop.assertAnswers(driver, 'analyst', port, {
            PGSSLMODE: 'require',
            PGCHANNELBINDING: binding,
            JDBC_OPTIONS: `sslmode=require&channelBinding=${binding}`,
          });
        await askWith(works);
        if (fails) await assert.rejects(askWith(fails), { stderr: error });
      }
    });
  }
}
