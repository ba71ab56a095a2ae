import type { A_Const, Node } from '@pgsql/types';
import { type AskFunction, type AskSite, findAskSites } from './ask-finder.js';
import type { Statement } from './ask-script.js';
import { parseSelect, parseStatements, SqlSyntaxError } from './parse.js';
import { findNodes, isNode, type NodeKind } from './tree.js';

export type Argument = { readonly literal: string | null } | { readonly parameter: number };

/** One use of ASK, whichever way it was spelled. */
export interface AskCall {
  readonly name: AskFunction;
  readonly mode: 'plain' | 'gate' | 'force';
  /** The question, then the values for its `$n`. */
  readonly arguments: readonly Argument[];
  /** The SELECT of `ASK '…' AS SELECT …`. */
  readonly correction?: string;
}

export interface AskStatement {
  readonly calls: readonly AskCall[];
  /** The statement is ASK or EXPLAIN ASK, with no SQL of the client's around it. */
  readonly isBare: boolean;
  /** The statement as plain SQL, given a table name or a parenthesised query for each call. */
  fill(tables: readonly string[]): string;
}

interface Slot {
  readonly call: AskCall;
  readonly start: number;
  readonly end: number;
  render(table: string): string;
}

const READING_STATEMENTS: NodeKind[] = ['SelectStmt', 'DeclareCursorStmt', 'CopyStmt', 'ExplainStmt'];
const WRITES = ['InsertStmt', 'UpdateStmt', 'DeleteStmt', 'MergeStmt', 'CreateTableAsStmt'] as const;
const EXPLAIN_MODES = new Map<string, AskCall['mode']>([
  ['explain', 'plain'],
  ['explain ( gate )', 'gate'],
  ['explain ( force )', 'force'],
]);

/** Undefined for a statement without ASK. Throws a SqlSyntaxError when ASK is used wrongly. */
export function readAskStatement(statement: Statement): AskStatement | undefined {
  const slots = findAskSites(statement).map((site) => readSlot(statement, site));
  if (slots.length === 0) return undefined;
  const { text, tokens } = statement;
  return {
    calls: slots.map(({ call }) => call),
    isBare: slots[0]?.start === tokens[0]?.start,
    fill(tables) {
      const filled = slots.map(
        (slot, index) => text.slice(slots[index - 1]?.end ?? 0, slot.start) + slot.render(tables[index] ?? ''),
      );
      return filled.join('') + text.slice(slots.at(-1)?.end);
    },
  };
}

/** Whether the SQL around the calls only reads: no write, no definition, and no file on the server. */
export function onlyReads(ask: AskStatement): boolean {
  const [node] = parseStatements(ask.fill(ask.calls.map(() => '(SELECT)')));
  if (!READING_STATEMENTS.some((kind) => isNode(node, kind))) return false;
  if (isNode(node, 'CopyStmt') && (node.CopyStmt.is_from || node.CopyStmt.filename)) return false;
  const selectsInto = findNodes(node, 'SelectStmt').some(({ SelectStmt }) => SelectStmt.intoClause);
  return !selectsInto && WRITES.every((kind) => findNodes(node, kind).length === 0);
}

function readSlot(statement: Statement, site: AskSite): Slot {
  const { text, tokens } = statement;
  const [start, end] = [tokens[site.first]?.start ?? 0, tokens[site.last]?.end ?? 0];
  if (site.form === 'function') {
    const call = readFunctionCall(site.name, text.slice(start, end));
    return { call, start, end, render: (table) => (site.hasAlias ? ` ${table} ` : ` ${table} AS ${site.name} `) };
  }
  const call = readQuestion(statement, site);
  const render = (table: string) => `SELECT * FROM ${table} AS ask`;
  const lead = tokens.slice(0, site.first);
  if (lead[0]?.text !== 'explain' || lead.some((token) => token.text === 'from')) return { call, start, end, render };

  const mode = EXPLAIN_MODES.get(lead.map((token) => token.text).join(' '));
  if (!mode) throw new SqlSyntaxError('EXPLAIN ASK takes only the option (GATE) or (FORCE)');
  return { call: { ...call, name: 'ask_explain', mode }, start: lead[0].start, end, render };
}

function readQuestion({ text, tokens }: Statement, { first, last }: AskSite): AskCall {
  const rest = tokens.slice(first + 1, last + 1);
  const as = rest.findIndex((token) => token.text === 'as');
  const [question, correction] = as < 0 ? [rest, []] : [rest.slice(0, as), rest.slice(as + 1)];
  const span = (part: typeof rest) => text.slice(part[0]?.start, part.at(-1)?.end);
  if (!question.some(({ kind }) => kind === 'string' || kind === 'parameter')) {
    throw new SqlSyntaxError('ASK must be followed by a question in single quotes');
  }
  if (as >= 0 && correction.length === 0) throw new SqlSyntaxError('AS must be followed by a SELECT');
  const call = readFunctionCall('ask', `ask(${span(question)})`);
  return as < 0 ? call : { ...call, correction: span(correction) };
}

/** Postgres's parser reads the arguments, so every way of quoting a literal means what it means to the server. */
function readFunctionCall(name: AskFunction, sql: string): AskCall {
  const [call] = findNodes(parseSelect(`SELECT ${sql}`), 'FuncCall');
  const values = (call?.FuncCall.args ?? []).map(readArgument);
  if (name === 'ask_examples' && values.length > 0) throw new SqlSyntaxError('ask_examples() takes no arguments');
  if (name !== 'ask_examples' && values.length === 0) throw new SqlSyntaxError(`${name}() needs a question`);
  return { name, mode: 'plain', arguments: values };
}

/** Drivers add casts to the values they fill in. A value takes the type of what it is compared with instead. */
function readArgument(node: Node | undefined): Argument {
  if (isNode(node, 'TypeCast')) return readArgument(node.TypeCast.arg);
  if (isNode(node, 'ParamRef')) return { parameter: node.ParamRef.number ?? 0 };
  if (isNode(node, 'A_Const')) return { literal: literalText(node.A_Const) };
  throw new SqlSyntaxError('a question and its values must be literals or parameters');
}

/** The parser leaves out a field that is zero, false or empty. */
function literalText({ sval, ival, fval, boolval, bsval }: A_Const): string | null {
  if (sval) return sval.sval ?? '';
  if (ival) return String(ival.ival ?? 0);
  if (boolval) return String(boolval.boolval ?? false);
  return fval?.fval ?? bsval?.bsval ?? null;
}
