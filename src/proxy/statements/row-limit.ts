import { overRowLimit } from '../../ask/errors.js';
import type { PgError } from '../../db/pg-error.js';
import type { Report } from '../../wire/backend.js';

const MARKER = 'over the askgate row limit of ';
const INVALID_TEXT = '22P02';

/**
 * A query with the same columns and order that fails on the row after the limit. Postgres does the counting, so the
 * limit also holds in a subquery, a cursor or a COPY. The failure is a cast that names the limit.
 */
export function limitRows(query: string, limit: number): string {
  const numbered = `SELECT limited.*::pg_catalog.record AS entry, pg_catalog.row_number() OVER () AS n FROM (${query}) AS limited`;
  const failure = `pg_catalog.concat('${MARKER}${limit}, at row ', n)::pg_catalog.bool`;
  const isWithin = `CASE WHEN n OPERATOR(pg_catalog.<=) ${limit} THEN true ELSE ${failure} END`;
  return `SELECT (entry).* FROM (${numbered}) AS numbered WHERE ${isWithin}`;
}

/** QA003, if the server's error is that of `limitRows`. */
export function rowLimitError({ code, message }: Report): PgError | undefined {
  const limit = code === INVALID_TEXT ? new RegExp(`${MARKER}(\\d+)`).exec(message)?.[1] : undefined;
  return limit === undefined ? undefined : overRowLimit(Number(limit));
}
