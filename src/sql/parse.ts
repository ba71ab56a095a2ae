import type { Node, SelectStmt } from '@pgsql/types';
import { loadModule, parseSync } from 'libpg-query';

await loadModule();
// WebAssembly is compiled on first use, which would otherwise hold up every session.
parseSync('SELECT 1');

export class SqlSyntaxError extends Error {
  override name = 'SqlSyntaxError';
}

/** The statements of a text, by Postgres's own grammar. */
export function parseStatements(sql: string): Node[] {
  if (sql.trim() === '') return [];
  try {
    return (parseSync(sql).stmts ?? []).flatMap(({ stmt }) => stmt ?? []);
  } catch (cause) {
    throw new SqlSyntaxError((cause as Error).message, { cause });
  }
}

export function parseSelect(sql: string): SelectStmt {
  const [statement, ...others] = parseStatements(sql);
  if (!statement || others.length > 0 || !('SelectStmt' in statement)) {
    throw new SqlSyntaxError('expected exactly one SELECT statement');
  }
  return statement.SelectStmt;
}

export function parseExpression(sql: string): Node {
  const { whereClause, ...rest } = parseSelect(`SELECT WHERE ${sql}`);
  const otherClauses = Object.keys(rest).filter((field) => field !== 'limitOption' && field !== 'op');
  if (!whereClause || otherClauses.length > 0) throw new SqlSyntaxError('expected exactly one expression');
  return whereClause;
}
