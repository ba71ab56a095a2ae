import type { Node } from '@pgsql/types';
import type { Statement } from './ask-script.js';
import { closingParenthesis, depthChange, type Token } from './lexer.js';
import { parseStatements, SqlSyntaxError } from './parse.js';
import { isNode } from './tree.js';

/** What a statement does to the session, as far as a proxy has to follow it. A missing name stands for ALL. */
export type Command =
  | { readonly kind: 'query' | 'copy' | 'explain' | 'transaction' | 'setting' | 'role' | 'discard' | 'other' }
  | { readonly kind: 'declare'; readonly name: string; readonly isHeld: boolean }
  | { readonly kind: 'prepare' | 'execute' | 'fetch'; readonly name: string }
  | { readonly kind: 'close' | 'deallocate'; readonly name?: string };

/** A statement cut around its query. */
export interface QueryParts {
  readonly before: string;
  readonly query: string;
  readonly after: string;
}

const QUERY_WORDS = new Set(['select', 'with', 'values', 'table', 'ask', '(']);
const TRANSACTION_WORDS = new Set(['begin', 'start', 'commit', 'end', 'rollback', 'abort', 'savepoint', 'release']);
const SETTING_WORDS = new Set(['set', 'reset', 'show']);
const NAMING_WORDS = new Set(['declare', 'prepare', 'execute', 'fetch', 'move', 'close', 'deallocate']);
const ROLE_SETTING = /^"?(role|(session_)?authorization)"?$/i;
const CURSOR_HOLD = 0x20;

export function readCommand(statement: Statement): Command {
  const [first = '', ...following] = statement.tokens.slice(0, 4).map(({ text }) => text);
  if (QUERY_WORDS.has(first)) return { kind: 'query' };
  if (first === 'copy' || first === 'explain') return { kind: first };
  if (first === 'discard' && following[0] === 'all') return { kind: 'discard' };
  if (TRANSACTION_WORDS.has(first) && following[0] !== 'prepared') return { kind: 'transaction' };
  if (SETTING_WORDS.has(first)) {
    return { kind: following.some((word) => ROLE_SETTING.test(word)) ? 'role' : 'setting' };
  }
  return NAMING_WORDS.has(first) ? readNamingCommand(statement) : { kind: 'other' };
}

/** Finds the query of a SELECT, a DECLARE, a PREPARE, an EXPLAIN or a COPY (…). */
export function cutAroundQuery({ text, tokens }: Statement): QueryParts | undefined {
  const [first, last] = queryRange(tokens);
  const [start, end] = [tokens[first]?.start, tokens[last]?.end];
  if (start === undefined || end === undefined) return undefined;
  return { before: text.slice(0, start), query: text.slice(start, end), after: text.slice(end) };
}

/** The indexes of the query's first and last tokens. The first is -1 when there is no query. */
export function queryRange(tokens: readonly Token[]): [number, number] {
  const last = tokens.length - 1;
  const [first, second] = [tokens[0]?.text ?? '', tokens[1]?.text];
  if (first === 'copy' && second === '(') return [2, closingParenthesis(tokens, 1) - 1];
  if (first === 'declare') return [indexAfter(tokens, 'for'), last];
  if (first === 'prepare') return [indexAfter(tokens, 'as'), last];
  if (first === 'explain') return [indexAfterExplainOptions(tokens), last];
  return [QUERY_WORDS.has(first) ? 0 : -1, last];
}

function indexAfter(tokens: readonly Token[], word: string): number {
  let depth = 0;
  const index = tokens.findIndex((token) => (depth += depthChange(token)) === 0 && token.text === word);
  return index < 0 ? -1 : index + 1;
}

function indexAfterExplainOptions(tokens: readonly Token[]): number {
  if (tokens[1]?.text === '(' && !QUERY_WORDS.has(tokens[2]?.text ?? '')) return closingParenthesis(tokens, 1) + 1;
  return tokens.findIndex(({ text }, index) => index > 0 && !['analyze', 'analyse', 'verbose'].includes(text));
}

/** Names come from Postgres's parser, which folds, unquotes and shortens them as the server will. */
function readNamingCommand(statement: Statement): Command {
  const node = parseIfValid(headOf(statement));
  if (isNode(node, 'DeclareCursorStmt')) {
    const { portalname = '', options = 0 } = node.DeclareCursorStmt;
    return { kind: 'declare', name: portalname, isHeld: (options & CURSOR_HOLD) !== 0 };
  }
  if (isNode(node, 'PrepareStmt')) return { kind: 'prepare', name: node.PrepareStmt.name ?? '' };
  if (isNode(node, 'ExecuteStmt')) return { kind: 'execute', name: node.ExecuteStmt.name ?? '' };
  if (isNode(node, 'FetchStmt')) return { kind: 'fetch', name: node.FetchStmt.portalname ?? '' };
  if (isNode(node, 'ClosePortalStmt')) return { kind: 'close', name: node.ClosePortalStmt.portalname };
  if (isNode(node, 'DeallocateStmt')) return { kind: 'deallocate', name: node.DeallocateStmt.name };
  return { kind: 'other' };
}

/** The statement without its query or list, which can be long and say nothing of its name. */
function headOf(statement: Statement): string {
  const { text, tokens } = statement;
  const verb = tokens[0]?.text;
  const end = tokens.find((token) => token.text === '(' || token.text === (verb === 'declare' ? 'for' : 'as'))?.start;
  const query = verb === 'declare' ? ' FOR SELECT' : ' AS SELECT';
  return text.slice(0, end) + (verb === 'declare' || verb === 'prepare' ? query : '');
}

function parseIfValid(sql: string): Node | undefined {
  try {
    return parseStatements(sql)[0];
  } catch (error) {
    if (error instanceof SqlSyntaxError) return undefined;
    throw error;
  }
}
