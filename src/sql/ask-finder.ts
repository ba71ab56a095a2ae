import { queryRange } from './ask-command.js';
import type { Statement } from './ask-script.js';
import { closingParenthesis, type Token } from './lexer.js';

const ASK_FUNCTIONS = ['ask', 'ask_json', 'ask_explain', 'ask_examples'] as const;
export type AskFunction = (typeof ASK_FUNCTIONS)[number];

/** A place in a statement where ASK stands, by the indexes of its first and last tokens. */
export type AskSite = { readonly first: number; readonly last: number } & (
  { readonly form: 'statement' } | { readonly form: 'function'; readonly name: AskFunction; readonly hasAlias: boolean }
);

/** What a pair of parentheses, or the whole statement, has shown so far. */
interface Level {
  /** Tells a FROM clause from the FROM of `extract(… FROM …)`. */
  hasVerb: boolean;
  isInFrom: boolean;
  expectsTable: boolean;
}

const words = (list: string) => new Set(list.split(' '));
const VERBS = words('select update delete merge');
const CLAUSES = 'where group having window order limit offset fetch for union intersect except returning into';
const ENDS_FROM = words(`${CLAUSES} select values with`);
const NOT_AN_ALIAS = words(`${CLAUSES} join inner left right full cross natural on using with tablesample`);

/** Not the word in prose or in `'ask'`, which would send a bulk INSERT through the lexer. */
const ASK_CALL = /(?<![\w'])ask(?:_json|_explain|_examples)?\s*(?:[('$]|\/\*|--|[en]'|u&')/i;
const BEGINS_WITH_ASK = /^\s*ask\b/i;

/** True for every text that holds a well-formed ASK, and for little else. Far cheaper than reading the text's tokens. */
export function mayHoldAsk(sql: string): boolean {
  return ASK_CALL.test(sql) || BEGINS_WITH_ASK.test(sql);
}

/** Finds ASK where a query or a table belongs. A column, table, alias or qualified function named ask is left alone. */
export function findAskSites({ tokens }: Statement): AskSite[] {
  const [first, last] = queryRange(tokens);
  if (tokens[first]?.text === 'ask') return [{ form: 'statement', first, last }];

  const sites: AskSite[] = [];
  const outer: Level[] = [];
  let level: Level = { hasVerb: false, isInFrom: false, expectsTable: false };
  for (let index = 0; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    const { expectsTable } = level;
    level.expectsTable = false;
    const site = expectsTable ? siteAt(tokens, index) : undefined;
    if (site) {
      sites.push(site);
      index = site.last;
    } else if (text === '(' || text === '[') {
      outer.push(level);
      level = { hasVerb: false, isInFrom: expectsTable, expectsTable };
    } else if (text === ')' || text === ']') {
      level = outer.pop() ?? level;
    } else {
      follow(level, tokens, index);
    }
  }
  return sites;
}

function follow(level: Level, tokens: readonly Token[], index: number): void {
  const [previous, text = '', next] = [tokens[index - 1]?.text, tokens[index]?.text, tokens[index + 1]?.text];
  if (previous === '.' || (previous === 'as' && text !== 'select')) return;
  if (VERBS.has(text)) level.hasVerb = true;
  if (ENDS_FROM.has(text) && next !== 'ordinality') level.isInFrom = false;

  const opensFrom = (text === 'from' && previous !== 'distinct') || (text === 'using' && next !== '(');
  if (opensFrom && level.hasVerb) level.isInFrom = true;
  level.expectsTable = level.isInFrom && (opensFrom || text === ',' || text === 'join' || text === 'lateral');
}

function siteAt(tokens: readonly Token[], first: number): AskSite | undefined {
  const name = ASK_FUNCTIONS.find((known) => known === tokens[first]?.text);
  const next = tokens[first + 1];
  if (name && next?.text === '(') {
    const close = closingParenthesis(tokens, first + 1);
    const last = close < 0 ? tokens.length - 1 : close;
    return { form: 'function', name, first, last, hasAlias: isAlias(tokens[last + 1]) };
  }
  const isSubquery = tokens[first - 1]?.text === '(' && tokens[first + 2]?.text === ')';
  if (name === 'ask' && isSubquery && (next?.kind === 'string' || next?.kind === 'parameter')) {
    return { form: 'statement', first, last: first + 1 };
  }
  return undefined;
}

function isAlias(token: Token | undefined): boolean {
  return token?.kind === 'name' || (token?.kind === 'word' && !NOT_AN_ALIAS.has(token.text));
}
