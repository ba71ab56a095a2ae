import { isAscii, isUtf8 } from 'node:buffer';
import { type Command, readCommand } from '../../sql/ask-command.js';
import { splitScript, type Statement, statementOf, withExplicitEscapes } from '../../sql/ask-script.js';
import { notUtf8 } from '../errors.js';

type Settings = ReadonlyMap<string, string>;

/** One statement as the client sent it. */
export interface Source extends Statement {
  readonly command: Command;
  /** latin1 keeps the bytes of a text that is not UTF-8 as they are. */
  readonly encoding: 'utf8' | 'latin1';
  /** How many characters of the client's text come before it. */
  readonly position: number;
}

export const NO_SOURCE = sourceOf('', 'utf8');

export function readSources(sql: Buffer, settings: Settings): Source[] {
  const encoding = encodingOf(sql, settings);
  const text = sql.toString(encoding);
  const backslashEscapes = settings.get('standard_conforming_strings') === 'off';
  let [position, counted] = [0, 0];
  return splitScript(text, backslashEscapes).map(({ offset, ...written }) => {
    position += Array.from(text.slice(counted, offset)).length;
    counted = offset;
    const statement = backslashEscapes ? withExplicitEscapes(written) : written;
    return { ...statement, command: readCommand(statement), encoding, position };
  });
}

export function sourceOf(text: string, encoding: Source['encoding']): Source {
  const statement = statementOf(text);
  return { ...statement, command: readCommand(statement), encoding, position: 0 };
}

export function encodingOf(bytes: Buffer, settings: Settings): Source['encoding'] {
  // SQL_ASCII converts nothing, so the client's bytes are in the server's encoding.
  const declared = settings.get('client_encoding');
  const isUnconverted =
    declared === 'SQL_ASCII' && ['UTF8', 'SQL_ASCII'].includes(settings.get('server_encoding') ?? '');
  return (declared === 'UTF8' || isUnconverted) && isUtf8(bytes) ? 'utf8' : 'latin1';
}

/** Throws unless askgate and the server would read the same characters in a text. */
export function assertReadable(text: string, encoding: Source['encoding']): void {
  if (encoding !== 'utf8' && !isAscii(Buffer.from(text))) throw notUtf8();
}

/** The highest `$n` in a statement, or 0. */
export function parameterCount({ tokens }: Statement): number {
  return tokens.reduce(
    (most, { kind, text }) => (kind === 'parameter' ? Math.max(most, Number(text.slice(1))) : most),
    0,
  );
}
