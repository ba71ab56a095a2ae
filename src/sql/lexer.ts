// The rules are those of Postgres's scan.l. Postgres's own parser cannot be used: to it, ASK is a syntax error.

export interface Token {
  /** A `word` is a keyword or a bare name, and a `name` is quoted. Operators come as one `symbol` a character. */
  readonly kind: 'word' | 'name' | 'string' | 'number' | 'parameter' | 'symbol';
  /** As written, but a word's ASCII letters are in lower case. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const BLANK = /[ \t\n\r\f\v]+|--[^\n\r]*/y;
const WORD = /[a-z_\u0080-\uffff][\w$\u0080-\uffff]*/iy;
const NUMBER = /\d[\w.]*/y;
const PARAMETER = /\$\d+/y;
const DOLLAR_TAG = /\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/iy;
const QUOTE = /(?:[ebnx]|u&)?'|(?:u&)?"/iy;

/**
 * The tokens of a text, without blanks and comments. It never fails: what is left open runs to the end of the text.
 * `backslashEscapes` is the opposite of standard_conforming_strings.
 */
export function tokenize(sql: string, backslashEscapes = false): Token[] {
  const tokens: Token[] = [];
  for (let start = skipBlanks(sql, 0); start < sql.length;) {
    const [kind, end] = scan(sql, start, backslashEscapes);
    const text = sql.slice(start, end);
    tokens.push({ kind, text: kind === 'word' ? foldCase(text) : text, start, end });
    start = skipBlanks(sql, end);
  }
  return tokens;
}

/** The index of the parenthesis that closes the one at `open`, or -1. */
export function closingParenthesis(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    depth += depthChange(tokens[index]);
    if (depth === 0) return index;
  }
  return -1;
}

export function depthChange(token: Token | undefined): number {
  return Number(token?.text === '(') - Number(token?.text === ')');
}

function foldCase(word: string): string {
  return word.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

function scan(sql: string, start: number, backslashEscapes: boolean): [Token['kind'], number] {
  if (sql.startsWith('/*', start)) return ['symbol', sql.length];
  const quote = matchAt(QUOTE, sql, start)?.toLowerCase();
  if (quote?.endsWith('"')) return ['name', endOfQuoted(sql, start + quote.length, '"', false)];
  if (quote) {
    const escapes = quote === "e'" || (backslashEscapes && (quote === "'" || quote === "n'"));
    return ['string', endOfString(sql, start + quote.length, escapes)];
  }
  const tag = matchAt(DOLLAR_TAG, sql, start);
  if (tag) {
    const close = sql.indexOf(tag, start + tag.length);
    return ['string', close < 0 ? sql.length : close + tag.length];
  }
  const word = matchAt(WORD, sql, start);
  if (word) return ['word', start + word.length];
  const number = matchAt(NUMBER, sql, start);
  if (number) return ['number', start + number.length];
  const parameter = matchAt(PARAMETER, sql, start);
  return parameter ? ['parameter', start + parameter.length] : ['symbol', start + 1];
}

/** A string goes on in the next quotes if a line break, and only blanks and line comments, lie between. */
function endOfString(sql: string, from: number, escapes: boolean): number {
  for (let at = from; ;) {
    const end = endOfQuoted(sql, at, "'", escapes);
    const next = skipLineBlanks(sql, end);
    if (sql[next] !== "'" || !/[\n\r]/.test(sql.slice(end, next))) return end;
    at = next + 1;
  }
}

function endOfQuoted(sql: string, from: number, quote: string, escapes: boolean): number {
  for (let at = from; at < sql.length; at++) {
    if (escapes && sql[at] === '\\') at++;
    else if (sql[at] === quote && sql[++at] !== quote) return at;
  }
  return sql.length;
}

/** Stops at a comment that is never closed, so that it stays in the statement for Postgres to report. */
function skipBlanks(sql: string, from: number): number {
  let at = skipLineBlanks(sql, from);
  while (sql.startsWith('/*', at)) {
    const end = endOfComment(sql, at);
    if (end === undefined) break;
    at = skipLineBlanks(sql, end);
  }
  return at;
}

function skipLineBlanks(sql: string, from: number): number {
  let at = from;
  for (let blank = matchAt(BLANK, sql, at); blank; blank = matchAt(BLANK, sql, at)) at += blank.length;
  return at;
}

function endOfComment(sql: string, start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < sql.length; at++) {
    const change = Number(sql.startsWith('/*', at)) - Number(sql.startsWith('*/', at));
    if (change === 0) continue;
    at++;
    depth += change;
    if (depth === 0) return at + 1;
  }
  return undefined;
}

function matchAt(pattern: RegExp, sql: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(sql)?.[0];
}
