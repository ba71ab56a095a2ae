import { depthChange, type Token, tokenize } from './lexer.js';

/** One statement of a client's text, which may hold ASK. */
export interface Statement {
  /** With the comments before it, and without its semicolon. */
  readonly text: string;
  readonly tokens: readonly Token[];
}

/** Where the statements of a text begin and end. Empty ones are left out. */
export function splitScript(sql: string, backslashEscapes = false): (Statement & { readonly offset: number })[] {
  const statements = [];
  let offset = 0;
  for (const { tokens, end = sql.length } of groupByStatement(tokenize(sql, backslashEscapes))) {
    if (tokens.length > 0) {
      const moved = offset === 0 ? tokens : tokens.map((token) => movedBack(token, offset));
      statements.push({ text: sql.slice(offset, end), tokens: moved, offset });
    }
    offset = end + 1;
  }
  return statements;
}

function movedBack({ kind, text, start, end }: Token, offset: number): Token {
  return { kind, text, start: start - offset, end: end - offset };
}

export function statementOf(text: string): Statement {
  return { text, tokens: tokenize(text) };
}

/** Spells plain strings as E'…', so that a statement sent under standard_conforming_strings = off reads the same. */
export function withExplicitEscapes({ text, tokens }: Statement): Statement {
  const starts = tokens.filter((token) => token.text.startsWith("'")).map(({ start }) => start);
  return statementOf([0, ...starts].map((start, index) => text.slice(start, starts[index])).join(' E'));
}

export function leadingComment({ text, tokens }: Statement): string | undefined {
  return text.slice(0, tokens[0]?.start).trim() || undefined;
}

/** A semicolon ends a statement unless it is in parentheses, or in a routine's BEGIN ATOMIC … END. */
function* groupByStatement(all: readonly Token[]): Generator<{ tokens: Token[]; end?: number }> {
  let tokens: Token[] = [];
  let depth = 0;
  let blocks = 0;
  for (const token of all) {
    if (token.text === ';' && depth <= 0 && blocks === 0) {
      yield { tokens, end: token.start };
      [tokens, depth] = [[], 0];
      continue;
    }
    const opensBody = token.text === 'atomic' && tokens.at(-1)?.text === 'begin' && tokens[0]?.text === 'create';
    if (opensBody || (blocks > 0 && token.text === 'case')) blocks++;
    else if (blocks > 0 && token.text === 'end') blocks--;
    depth += depthChange(token);
    tokens.push(token);
  }
  yield { tokens };
}
