import pg from 'pg';
import { EmbeddedPostgres, type PostgresOptions } from '../../src/cli/demo/embedded-postgres.js';

export type { EmbeddedPostgres };
export { freePort } from '../../src/cli/free-port.js';

/** A fresh server; stop it in an `after` hook. ASKGATE_TEST_PG_BIN names the bin folder of another version. */
export function startPostgres(options: PostgresOptions = {}): Promise<EmbeddedPostgres> {
  return EmbeddedPostgres.start({ binFolder: process.env.ASKGATE_TEST_PG_BIN || undefined, ...options });
}

/** A connected client that does not fail the test when its server stops first. */
export async function connect(url: string, config: pg.ClientConfig = {}): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, ...config });
  client.on('error', () => {});
  await client.connect();
  return client;
}

/** Runs a script on a connection of its own, and returns the rows of its last statement. */
export async function runSql(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = await connect(url);
  try {
    return [await client.query(sql)].flat().at(-1)?.rows ?? [];
  } finally {
    await client.end();
  }
}
