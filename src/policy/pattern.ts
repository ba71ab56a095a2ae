import { didYouMean } from '../config/nearest.js';
import { quoteName } from '../sql/print.js';

export interface Named {
  readonly schema: string;
  readonly name: string;
}

export interface Match<Table> {
  readonly table: Table;
  /** Absent when the name stops at the table. */
  readonly columns?: readonly string[];
}

/** A name in the config that matches nothing. `suggestion` may name hidden things, so it is for the DBA alone. */
export class NameError extends Error {
  override name = 'NameError';

  constructor(
    message: string,
    readonly suggestion = '',
  ) {
    super(message);
  }
}

export type NameShape = 'SCHEMA.TABLE' | 'SCHEMA.TABLE.COLUMN';

export const TABLE: readonly NameShape[] = ['SCHEMA.TABLE'];
export const COLUMN: readonly NameShape[] = ['SCHEMA.TABLE.COLUMN'];
export const TABLE_OR_COLUMN = [...TABLE, ...COLUMN];

const PART = /"(?:[^"]|"")+"|[^."]+/g;

/**
 * The tables or columns that a name in the config stands for, or a NameError if there are none. A part matches as
 * written or in lower case, and `*` in it matches any text. A part in double quotes matches only as written.
 */
export function matchName<Table extends Named>(
  text: string,
  shapes: readonly NameShape[],
  tables: readonly Table[],
  columnsOf: (table: Table) => readonly string[],
): Match<Table>[] {
  return [...eachMatch(text, shapes, tables, columnsOf)];
}

/** As `matchName`, a table at a time, so that the caller can pause in a large catalog. */
export function* eachMatch<Table extends Named>(
  text: string,
  shapes: readonly NameShape[],
  tables: readonly Table[],
  columnsOf: (table: Table) => readonly string[],
): Generator<Match<Table>> {
  const parts = splitName(text, shapes, tables);
  const [schema, name, column] = parts.map(partMatcher);
  const found = tables.filter((table) => schema?.(table.schema) && name?.(table.name));
  if (found.length === 0) {
    const written = parts.slice(0, 2).join('.');
    throw new NameError(`table ${written} does not exist`, didYouMean(written, tables.map(qualifiedName)));
  }

  let hasMatched = false;
  for (const table of found) {
    const columns = column && columnsOf(table).filter(column);
    if (columns?.length === 0) continue;
    hasMatched = true;
    yield columns ? { table, columns } : { table };
  }
  if (hasMatched) return;
  const known = [...new Set(found.flatMap(columnsOf))].map((known) => quoteName(known));
  throw new NameError(`column ${text} does not exist`, didYouMean(parts[2] ?? '', known));
}

/** The parts of a name, or a NameError if it has none of the shapes. */
export function splitName(text: string, shapes: readonly NameShape[], tables: readonly Named[] = []): string[] {
  const parts = text.match(PART) ?? [];
  if (parts.join('.') === text && shapes.some((shape) => shape.split('.').length === parts.length)) return parts;
  throw new NameError(`"${text}" is not of the form ${shapes.join(' or ')}`, withSchema(text, tables));
}

export function qualifiedName({ schema, name }: Named): string {
  return quoteName(schema, name);
}

function partMatcher(part: string): (name: string) => boolean {
  if (part.startsWith('"')) {
    const exact = part.slice(1, -1).replaceAll('""', '"');
    return (name) => name === exact;
  }
  const source = part.replace(/[\\^$+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*');
  const pattern = new RegExp(`^(?:${source}|${source.toLowerCase()})$`, 's');
  return (name) => pattern.test(name);
}

function withSchema(text: string, tables: readonly Named[]): string {
  const table = tables.find(({ name }) => name === text.split('.')[0]);
  return table ? `; did you mean "${quoteName(table.schema)}.${text}"?` : '';
}
