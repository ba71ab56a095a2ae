import pg from 'pg';
import { PgError, type PgErrorFields, SessionAborted } from './pg-error.js';
import type { QueryOptions, Row, Session } from './session.js';

const AS_TEXT = { getTypeParser: () => (text: string) => text };

const IDLE = { open: 'BEGIN READ ONLY', close: 'ROLLBACK' };
const IN_TRANSACTION = {
  open: 'SAVEPOINT askgate; SET LOCAL transaction_read_only = on',
  close: 'ROLLBACK TO askgate; RELEASE askgate',
};

export interface TextResult {
  readonly fields: readonly pg.FieldDef[];
  readonly rows: Row[];
}

/** A Session over a node-postgres client, which may be idle or inside a transaction. */
export function pgSession(client: pg.Client): Session {
  return { query: async (sql, options) => (await queryReadOnly(client, sql, options)).rows };
}

/** `Session.query`, with the columns as well. */
export async function queryReadOnly(client: pg.Client, sql: string, options: QueryOptions = {}): Promise<TextResult> {
  const control = (statements: string) =>
    client.query(statements).catch((error: unknown) => {
      throw new SessionAborted(errorFields(error));
    });

  const { open, close } = client.getTransactionStatus() === 'I' ? IDLE : IN_TRANSACTION;
  await control(open);
  try {
    const settings = settingCalls(options);
    if (settings.length > 0) await client.query(`SELECT ${settings.join(', ')}`);
    return await queryText(client, sql, options.parameters);
  } catch (error) {
    throw new PgError(errorFields(error));
  } finally {
    await control(close);
  }
}

/** Runs exactly one statement, and gives its values in Postgres's text form. */
export async function queryText(
  client: pg.Client,
  sql: string,
  parameters: readonly (string | null)[] = [],
): Promise<TextResult> {
  // The extended protocol refuses a text of several statements.
  const query = {
    text: sql,
    values: [...parameters],
    rowMode: 'array' as const,
    types: AS_TEXT,
    queryMode: 'extended',
  };
  return client.query<(string | null)[]>(query);
}

/** The fields of an error from node-postgres. Anything but the server's own is a lost connection. */
export function errorFields(error: unknown): PgErrorFields {
  if (!(error instanceof pg.DatabaseError)) return { code: '08006', message: (error as Error).message };
  return { code: error.code ?? 'XX000', message: error.message, detail: error.detail, hint: error.hint };
}

function settingCalls({ settings = {}, timeoutMs }: QueryOptions): string[] {
  const calls = Object.entries(settings).map(([name, value]) => setLocal(name, pg.escapeLiteral(value)));
  if (timeoutMs === undefined) return calls;
  const current = "EXTRACT(epoch FROM pg_catalog.current_setting('statement_timeout')::pg_catalog.interval) * 1000";
  const lowest = `LEAST(NULLIF(${current}, 0), ${Math.max(1, Math.ceil(timeoutMs))})::pg_catalog.int4::pg_catalog.text`;
  return [setLocal('statement_timeout', lowest), ...calls];
}

function setLocal(name: string, valueSql: string): string {
  return `pg_catalog.set_config(${pg.escapeLiteral(name)}, ${valueSql}, true)`;
}
