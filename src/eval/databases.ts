import { existsSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { readText } from './read-text.js';

/** Opens a connection to one database of a server, or to its default one. */
export type Connect = (database?: string) => Promise<pg.Client>;

const COPY_BLOCK = /^(COPY .* FROM stdin;)\r?\n([^]*?)^\\\.$/gim;
// Recent versions of pg_dump bracket their output with these psql commands.
const PSQL_RESTRICT = /^\\(un)?restrict \w+$/gm;

/** The `databases/<db>.sql` or `.sql.gz` beside a file of questions. */
export function findDump(questionsFile: string, database: string): string {
  if (path.basename(database) !== database) throw new Error(`database name "${database}" must not hold a path`);
  const plain = path.join(path.dirname(questionsFile), 'databases', `${database}.sql`);
  const dump = [plain, `${plain}.gz`].find((file) => existsSync(file));
  if (!dump)
    throw new Error(`database "${database}" has no dump at "${plain}[.gz]"; add one, or name a server with --url`);
  return dump;
}

/** Creates a database and fills it from a plain SQL dump, with no psql. */
export async function loadDatabase(
  connect: Connect,
  database: string,
  dumpFile: string,
  template = 'template1',
): Promise<void> {
  const dump = readText(dumpFile);
  const server = await connect();
  await server
    .query(`CREATE DATABASE ${pg.escapeIdentifier(database)} TEMPLATE ${pg.escapeIdentifier(template)}`)
    .finally(() => server.end());

  const client = await connect(database);
  try {
    await runDump(client, dump.replace(PSQL_RESTRICT, ''));
    // The cost check and the search for values both go by the planner's statistics.
    await client.query('ANALYZE');
  } catch (cause) {
    throw new Error(`could not load "${dumpFile}": ${(cause as Error).message}`, { cause });
  } finally {
    await client.end();
  }
}

async function runDump(client: pg.Client, dump: string): Promise<void> {
  let done = 0;
  for (const { 0: block, 1: statement = '', 2: data = '', index } of dump.matchAll(COPY_BLOCK)) {
    await client.query(dump.slice(done, index));
    await pipeline(Readable.from(data ? [data] : []), client.query(copyFrom(statement)));
    done = index + block.length;
  }
  await client.query(dump.slice(done));
}
