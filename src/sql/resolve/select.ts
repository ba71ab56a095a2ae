import type { Node, ResTarget, SelectStmt } from '@pgsql/types';
import { conjunctsOf, itemsOf, numberOf } from '../expressions.js';
import { isNode, nameParts } from '../tree.js';
import { bareName, isStar, resolveColumnRef } from './column.js';
import { resolveExpression, unsupported } from './expression.js';
import { resolveFrom } from './from.js';
import { resolveGrouping } from './grouping.js';
import { outputName, UNNAMED } from './output-name.js';
import { EMPTY_NAMESPACE, findColumn, innerScope, ResolveError, type Scope, type ScopeColumn } from './scope.js';
import { resolveWith } from './with.js';

export interface Output {
  readonly name: string;
  /** Set when the output is a plain column. */
  readonly column?: ScopeColumn;
}

/** Hears a set operation's column names before its right side is resolved, where a recursive query needs them. */
type OnColumns = (names: readonly string[]) => void;

export function resolveSubquery(node: Node | undefined, outer: Scope, onColumns?: OnColumns): string[] {
  if (!isNode(node, 'SelectStmt')) throw new ResolveError('statement', 'only SELECT is allowed');
  const names = resolveSelect(node.SelectStmt, outer, onColumns);
  writeOutputNames(node.SelectStmt);
  return names;
}

/** Passes every name in a SELECT, at any depth, to `outer.names`. Returns its column names. */
export function resolveSelect(select: SelectStmt, outer: Scope, onColumns?: OnColumns): string[] {
  if (select.intoClause) throw new ResolveError('statement', 'SELECT INTO is not allowed');
  if (select.lockingClause) throw new ResolveError('statement', 'row locks are not allowed');

  const withScope = select.withClause ? resolveWith(select.withClause, outer) : outer;
  const scope = innerScope(withScope, select.fromClause ? resolveFrom(select.fromClause, withScope) : EMPTY_NAMESPACE);
  resolveExpression([select.whereClause, select.limitCount, select.limitOffset], scope);
  conjunctsOf(select.whereClause).forEach((condition) => announceCondition(condition, scope));

  const read: (readonly ScopeColumn[])[] = [];
  const outputScope: Scope = {
    ...scope,
    onRead: (columns) => {
      read.push(columns);
      outer.onRead?.(columns);
    },
  };
  const outputs = resolveOutputs(select, outputScope, onColumns);
  const sortKeys = [...(select.sortClause ?? []), ...(select.distinctClause ?? [])];
  sortKeys.forEach((key) => resolveSortKey(key, outputs, outputScope));
  resolveExpression([select.havingClause, ...(select.windowClause ?? [])], outputScope);

  if (select.groupClause) resolveGrouping(select.groupClause, outputs, read, scope);
  return outputs.map(({ name }) => name);
}

function announceCondition(condition: Node, scope: Scope): void {
  if (!isNode(condition, 'A_Expr') || !isNode(condition.A_Expr.lexpr, 'ColumnRef')) return;
  const ref = condition.A_Expr.lexpr.ColumnRef;
  const [column] = resolveColumnRef(ref, scope);
  if (!column || column.name !== nameParts(ref.fields).at(-1)) return;
  const namesakes = scope.namespace.items.flatMap(({ columns }) => findColumn(columns, column.name) ?? []);
  // USING gives its column the type that both sides have in common, in which a text constant may mean something else.
  const isMerged = ref.fields?.length === 1 && namesakes.length > 1;
  if (isMerged && itemsOf(condition.A_Expr.rexpr).some((value) => numberOf(value) === undefined)) return;
  // A condition on an outer query's column does not limit that query's rows.
  if (namesakes.includes(column)) column.onCondition?.(condition.A_Expr);
}

function resolveOutputs(select: SelectStmt, scope: Scope, onColumns?: OnColumns): Output[] {
  if (select.larg && select.rarg) {
    const names = resolveSelect(select.larg, scope);
    onColumns?.(names);
    resolveSelect(select.rarg, scope);
    return names.map((name) => ({ name }));
  }
  if (select.valuesLists) {
    const [firstRow, ...otherRows] = select.valuesLists;
    const outputs = itemsOf(firstRow).flatMap((val) => resolveTarget({ val }, scope));
    resolveExpression(otherRows, scope);
    return outputs.map((_, index) => ({ name: `column${index + 1}` }));
  }
  return targetsOf(select).flatMap((target) => resolveTarget(target, scope));
}

function targetsOf({ targetList = [] }: SelectStmt): ResTarget[] {
  return targetList.map((target) => {
    if (!isNode(target, 'ResTarget')) throw unsupported('this select list');
    return target.ResTarget;
  });
}

function resolveTarget({ name, val }: ResTarget, scope: Scope): Output[] {
  if (!isNode(val, 'ColumnRef')) {
    resolveExpression(val, scope);
    return [{ name: name ?? outputName(val) }];
  }
  const columns = resolveColumnRef(val.ColumnRef, scope);
  if (isStar(val.ColumnRef)) {
    columns.forEach((column) => scope.onRead?.([column]));
    return columns.map((column) => ({ name: column.name, column }));
  }
  scope.onRead?.(columns);
  return [{ name: name ?? outputName(val), column: columns.length === 1 ? columns[0] : undefined }];
}

/** Outer references were checked against these names. Writing them out makes sure that Postgres uses the same. */
function writeOutputNames(select: SelectStmt): void {
  if (select.larg) return writeOutputNames(select.larg);
  for (const target of targetsOf(select)) {
    const name = target.name ?? outputName(target.val);
    if (name !== UNNAMED && !isNode(target.val, 'ColumnRef')) target.name = name;
  }
}

/** In ORDER BY and DISTINCT ON, a bare name means an output column before anything else. */
function resolveSortKey(key: Node, outputs: readonly Output[], scope: Scope): void {
  const name = bareName(isNode(key, 'SortBy') ? key.SortBy.node : key);
  const isOutput = name !== undefined && findColumn(outputs, name) !== undefined;
  resolveExpression(key, isOutput ? innerScope(scope, { items: [], columns: outputs }) : scope);
}
