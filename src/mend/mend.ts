import type { Node, RangeVar, SelectStmt } from '@pgsql/types';
import { JoinGraph, type Step } from '../prompt/join-graph.js';
import type { Outline, Table } from '../prompt/outline.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { mentions, stemsOf } from '../prompt/words.js';
import { parseSelect, SqlSyntaxError } from '../sql/parse.js';
import { isNode, type NodeOf } from '../sql/tree.js';
import { aimAtLinkedColumns, ColumnMender, replaceUnusedTable, tableCalled } from './columns.js';
import { comparisonsOf, type Comparison } from './comparisons.js';
import { mendDates } from './dates.js';
import { Unmendable, type Doubt } from './doubt.js';
import { FromBuilder, isPlainFrom, joinsInWhere } from './from-clause.js';
import { doubtFaithfulness } from './faithfulness.js';
import { doubtRepeatedRows, repeatersOf } from './grain.js';
import { completeGroupBy } from './grouping.js';
import { avoidPitfalls, sortNullsLast } from './pitfalls.js';
import { useRealNames } from './real-names.js';
import { bindingOf, countsRows, ownReferences, qualifiedName, scopesOf, type Scope } from './scopes.js';
import { doubtSetOperations, isListedByIn, mendMemberships } from './subqueries.js';
import { followWording } from './wording.js';

/** The model's query, made valid and put in the database's own names. */
export interface Mended {
  readonly select: SelectStmt;
  readonly doubts: readonly Doubt[];
  /** Their constants are nodes of `select`. */
  readonly comparisons: readonly Comparison[];
}

function parseDraft(sql: string): SelectStmt {
  try {
    return parseSelect(sql);
  } catch (error) {
    throw error instanceof SqlSyntaxError ? new Unmendable(error.message) : error;
  }
}

/** Puts a misspelt name right as it goes. */
function knownTable(outline: Outline, name: RangeVar): Table {
  const table = tableCalled(outline, name.relname!);
  if (!table) throw new Unmendable(`there is no table "${name.relname}"`);
  name.relname = table.name;
  return table;
}

/** Of two keys to one table, such as sender and recipient, the question's words pick one. */
function favourNamedKeys(question: string): (step: Step) => number {
  const asked = new Set(stemsOf(question));
  return ({ key }) => {
    const role = key.columns.flatMap(stemsOf).filter((stem) => stem !== 'id' && !stemsOf(key.to).includes(stem));
    return role.some((stem) => asked.has(stem)) ? 0.25 : role.length === 0 ? 0.1 : 0;
  };
}

function doubtCrossJoin(scope: Scope): Doubt[] {
  const { select, sources } = scope;
  const holdsTable = (item: Node) =>
    isNode(item, 'JoinExpr') || sources.some(({ node, table }) => node === item && table);
  const isCross = (select.fromClause ?? []).filter(holdsTable).length > 1 && !joinsInWhere(scope);
  return isCross ? [{ factor: 0.1, reason: 'The query pairs every row of one table with every row of another.' }] : [];
}

/** A table that the model did not name has repeated the rows that it counts, and the question is not about that one. */
function doubtChangedCount(scope: Scope, named: readonly (Table | undefined)[], question: string): Doubt[] {
  const [counted] = scope.sources;
  if (named.length !== 1 || !counted?.table || !countsRows(scope) || scope.select.groupClause) return [];
  const repeaters = repeatersOf(counted, scope);
  const asksForOwnRows = mentions(question, counted.table.name);
  if (repeaters.length === 0 || (!asksForOwnRows && repeaters.some(({ table }) => mentions(question, table!.name))))
    return [];
  return [{ factor: 0.3, reason: `A join repeats the rows of "${counted.table.relation.name}" that are counted.` }];
}

/** The references by which a subquery depends on the row of the query around it. */
function outerReferences(scope: Scope): NodeOf<'ColumnRef'>[] {
  return ownReferences(scope).filter((ref) => {
    const source = bindingOf(scope, ref)?.source;
    return source && !scope.sources.includes(source) && !isListedByIn(scope, ref);
  });
}

/** A table that was joined into a subquery hides the outer one of its name. */
function doubtCaptured(scope: Scope, outerBefore: readonly NodeOf<'ColumnRef'>[]): Doubt[] {
  const outerNow = outerReferences(scope);
  return outerBefore
    .filter((ref) => !outerNow.includes(ref) && ownReferences(scope).includes(ref))
    .map((ref) => ({
      factor: 0.05,
      reason: `A subquery no longer depends on the outer "${qualifiedName(ref).name}".`,
    }));
}

function mendScope(scope: Scope, question: LinkedQuestion, graph: JoinGraph): Doubt[] {
  const { outline } = question;
  const isPlain = isPlainFrom(scope);
  const named = scope.sources.map(({ table }) => table);
  const outer = outerReferences(scope);
  aimAtLinkedColumns(scope, question);
  const replaced = isPlain ? replaceUnusedTable(scope, outline) : [];
  const from = isPlain ? new FromBuilder(scope, graph) : undefined;
  from?.build();
  const columns = new ColumnMender(scope, outline, from);
  columns.mend();
  return [
    ...replaced,
    ...(from?.doubts ?? doubtCrossJoin(scope)),
    ...columns.doubts,
    ...doubtCaptured(scope, outer),
    ...completeGroupBy(scope),
    ...doubtRepeatedRows(scope),
    ...doubtChangedCount(scope, named, question.text),
  ];
}

/** Throws Unmendable where the draft is no SELECT, or needs a table, column or join that the outline lacks. */
export function mend(draft: string, question: LinkedQuestion): Mended {
  const { outline, text } = question;
  const select = parseDraft(draft);
  const scopes = scopesOf(select, (name) => knownTable(outline, name));
  if (!scopes.some(({ sources }) => sources.some(({ table }) => table))) throw new Unmendable('it reads no table');

  const graph = new JoinGraph(outline, favourNamedKeys(text));
  const doubts = scopes.flatMap((scope) => mendScope(scope, question, graph));
  if (scopes[0]?.select === select) followWording(scopes[0], text);
  doubts.push(...doubtFaithfulness(draft, scopes, question), ...doubtSetOperations(select, scopes));
  for (const scope of scopes) {
    doubts.push(...mendMemberships(scope, scopes, graph), ...mendDates(scope, text), ...avoidPitfalls(scope, text));
  }
  sortNullsLast(select, scopes);
  const comparisons = scopes.flatMap((scope) => comparisonsOf(scope));
  useRealNames(select, scopes);
  // One mistake is doubted once, however many places it shows in.
  const distinct = new Map(doubts.map((doubt) => [doubt.reason, doubt]));
  return { select, doubts: [...distinct.values()], comparisons };
}
