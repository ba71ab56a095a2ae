import { Unmendable } from '../../mend/doubt.js';
import type { Rejection } from '../generator.js';

/** The SQLSTATEs of errors about a query's names, types and form, which quote no data. */
const ABOUT_THE_QUERY = /^(42|0A)/;
const REJECTED_CONSTANT = /^invalid input (?:syntax|value) for [^:]+: "(.*)"$/s;

/** Postgres's errors can quote stored values even from a plan, as it evaluates views, masks and statistics. */
export function faultWithoutValues({ fault, error }: Rejection, sql: string): string {
  const code = error && 'code' in error ? String(error.code) : '';
  if (error instanceof Unmendable || ABOUT_THE_QUERY.test(code)) return fault;
  const constant = REJECTED_CONSTANT.exec(fault)?.[1];
  if (constant !== undefined && sql.includes(`'${constant}'`)) return fault;
  return `PostgreSQL rejected the query${code && ` with SQLSTATE ${code}`}`;
}
