import pg from 'pg';
import { isRefusal } from '../../ask/errors.js';
import type { TextResult } from '../../db/pg-session.js';
import { counted, formatError, formatTable, paint, printable } from '../terminal.js';

export interface Reply extends TextResult {
  /** The SQL that ran, and what else to know about it. */
  readonly remarks: readonly string[];
}

const ROWS_SHOWN = 200;

const { INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8 } = pg.types.builtins;
const NUMBER_TYPES = new Set<number>([INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8]);

export function formatReply({ remarks, fields, rows }: Reply): string {
  const lines = remarks.map((remark) => paint('cyan', printable(remark)));
  if (fields.length === 0) return lines.join('\n');
  const table = formatTable(
    fields.map(({ name }) => name),
    rows.slice(0, ROWS_SHOWN).map((row) => row.map((value) => value ?? '')),
    fields.map(({ dataTypeID }) => (NUMBER_TYPES.has(dataTypeID) ? 'right' : 'left')),
  );
  const count = `${rows.length > ROWS_SHOWN ? `first ${ROWS_SHOWN} of ` : ''}${counted(rows.length, 'row')}`;
  return [...lines, table, paint('dim', `(${count})`)].join('\n');
}

export function formatFailure(error: Error): string {
  const label = isRefusal(error) ? paint('yellow', `REFUSED (${error.code}):`) : paint('red', 'ERROR:');
  return formatError(label, error);
}
