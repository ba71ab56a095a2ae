import type { Node } from '@pgsql/types';
import { QuoteUtils } from 'pgsql-deparser';
import { Printer } from './printer.js';

/** A statement or an expression as SQL, on one line. */
export function printSql(node: Node): string {
  return new Printer(node, { pretty: false }).deparseQuery();
}

/** A name with quotes where Postgres needs them. Several parts make a qualified name. */
export function quoteName(...parts: string[]): string {
  return parts.map((part) => QuoteUtils.quoteIdentifier(part)).join('.');
}

/** A string literal that reads the same whatever standard_conforming_strings is. */
export function quoteLiteral(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return text.includes('\\') ? `E${quoted.replaceAll('\\', '\\\\')}` : quoted;
}
