// What each form of ASK becomes: a SELECT, so that Postgres writes every reply.
import type { Answer, Explanation } from '../../ask/asker.js';
import { guardedNames, resolving } from '../../guard/names.js';
import type { Access } from '../../policy/access.js';
import { parseSelect } from '../../sql/parse.js';
import { quoteLiteral, quoteName } from '../../sql/print.js';
import { rootScope } from '../../sql/resolve/scope.js';
import { resolveSelect } from '../../sql/resolve/select.js';
import { MAX_PARAMETERS } from '../../wire/frontend.js';
import { limitRows } from './row-limit.js';

const EXPLANATION_TYPES: Record<keyof Explanation, string> = {
  decision: 'text',
  code: 'text',
  answerability: 'float8',
  threshold: 'float8',
  confidence: 'float8',
  source: 'text',
  sql: 'text',
  reason: 'text',
};

export function rowsTable({ executable, limits }: Answer): string {
  return limitRows(executable, limits.rows);
}

/** `rowsTable` with its columns spelled out, for the guard to check the SQL around it. */
export function namedRowsTable(answer: Answer, access: Access): string {
  const scope = rootScope(guardedNames(access, MAX_PARAMETERS, new Set()));
  const columns = resolving(access, () => resolveSelect(parseSelect(answer.sql), scope));
  return `SELECT ${columns.map((name) => quoteName(name)).join(', ')} FROM (${rowsTable(answer)}) AS answer`;
}

/** With no answer, a table of the same shape. */
export function jsonTable(answer?: Answer): string {
  const rows = answer ? rowsTable(answer) : 'SELECT';
  return `SELECT pg_catalog.to_jsonb(answer.*) AS ask_json FROM (${rows}) AS answer`;
}

/** With no explanation, a table of the same shape. */
export function explanationTable(explanation?: Explanation): string {
  const columns = Object.entries(EXPLANATION_TYPES).map(([name, type]) => {
    const value = explanation?.[name as keyof Explanation] ?? null;
    return `${value === null ? 'NULL' : quoteLiteral(String(value))}::pg_catalog.${type} AS ${quoteName(name)}`;
  });
  return `SELECT ${columns.join(', ')}`;
}

export function examplesTable(questions: readonly string[]): string {
  return `SELECT pg_catalog.unnest(ARRAY[${questions.map(quoteLiteral).join(', ')}]::pg_catalog.text[]) AS question`;
}
