import type { Node, ResTarget, SelectStmt } from '@pgsql/types';
import { conjunctsOf } from '../expressions.js';
import { columnRef, isNode, nameParts } from '../tree.js';
import { isStar, resolveColumnRef } from './column.js';
import { resolveExpression, unsupported } from './expression.js';
import { resolveFrom } from './from.js';
import { outputName, outputNamesOf, UNNAMED } from './output-name.js';
import { EMPTY_NAMESPACE, findColumn, innerScope, ResolveError, type Scope, type ScopeColumn } from './scope.js';
import { resolveWith } from './with.js';

interface Output {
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

  const read = new Set<ScopeColumn>();
  const outputScope: Scope = {
    ...scope,
    onColumn: (column) => {
      read.add(column);
      outer.onColumn?.(column);
    },
  };
  const outputs = resolveOutputs(select, outputScope, onColumns);
  const sortKeys = [...(select.sortClause ?? []), ...(select.distinctClause ?? [])];
  sortKeys.forEach((key) => resolveSortKey(key, outputs, outputScope));
  resolveExpression([select.havingClause, ...(select.windowClause ?? [])], outputScope);

  if (select.groupClause) {
    const grouped = new Set(select.groupClause.flatMap((key) => resolveGroupKey(key, outputs, scope)));
    select.groupClause.push(...columnsDecidedByKey(grouped, read, scope));
  }
  return outputs.map(({ name }) => name);
}

function announceCondition(condition: Node, scope: Scope): void {
  if (!isNode(condition, 'A_Expr') || !isNode(condition.A_Expr.lexpr, 'ColumnRef')) return;
  const ref = condition.A_Expr.lexpr.ColumnRef;
  const [column] = resolveColumnRef(ref, scope);
  if (!column || column.name !== nameParts(ref.fields).at(-1)) return;
  // A condition on an outer query's column does not limit that query's rows.
  if (scope.namespace.items.some(({ columns }) => findColumn(columns, column.name) === column)) {
    column.onCondition?.(condition.A_Expr);
  }
}

function resolveOutputs(select: SelectStmt, scope: Scope, onColumns?: OnColumns): Output[] {
  if (select.larg && select.rarg) {
    const names = resolveSelect(select.larg, scope);
    onColumns?.(names);
    resolveSelect(select.rarg, scope);
    return names.map((name) => ({ name }));
  }
  if (select.valuesLists) {
    resolveExpression(select.valuesLists, scope);
    return outputNamesOf(select).map((name) => ({ name }));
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
  columns.forEach((column) => scope.onColumn?.(column));
  if (isStar(val.ColumnRef)) return columns.map((column) => ({ name: column.name, column }));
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

function bareName(node: Node | undefined): string | undefined {
  const isBare = isNode(node, 'ColumnRef') && node.ColumnRef.fields?.length === 1 && !isStar(node.ColumnRef);
  return isBare ? nameParts(node.ColumnRef.fields)[0] : undefined;
}

/** In ORDER BY and DISTINCT ON, a bare name means an output column before anything else. */
function resolveSortKey(key: Node, outputs: readonly Output[], scope: Scope): void {
  const name = bareName(isNode(key, 'SortBy') ? key.SortBy.node : key);
  const isOutput = name !== undefined && findColumn(outputs, name) !== undefined;
  resolveExpression(key, isOutput ? innerScope(scope, { items: [], columns: outputs }) : scope);
}

/** Returns the plain columns that the key groups by. In GROUP BY, a bare name means an input column first. */
function resolveGroupKey(key: Node, outputs: readonly Output[], scope: Scope): readonly ScopeColumn[] {
  if (isNode(key, 'GroupingSet')) {
    key.GroupingSet.content?.forEach((member) => resolveGroupKey(member, outputs, scope));
    return [];
  }
  if (isNode(key, 'RowExpr') && key.RowExpr.row_format === 'COERCE_IMPLICIT_CAST') {
    return (key.RowExpr.args ?? []).flatMap((member) => resolveGroupKey(member, outputs, scope));
  }

  const name = bareName(key);
  const isOutputName = name !== undefined && !findColumn(scope.namespace.columns, name);
  const byName: Output | undefined = isOutputName ? findColumn(outputs, name) : undefined;
  const output = isNode(key, 'A_Const') ? outputs[(key.A_Const.ival?.ival ?? 0) - 1] : byName;
  if (output) return output.column ? [output.column] : [];
  if (isNode(key, 'ColumnRef')) return resolveColumnRef(key.ColumnRef, scope);
  resolveExpression(key, scope);
  return [];
}

/** Grouping by a table's key lets a query read its other columns. A subquery has no key, so they must be grouped too. */
function columnsDecidedByKey(grouped: ReadonlySet<ScopeColumn>, read: ReadonlySet<ScopeColumn>, scope: Scope): Node[] {
  return scope.namespace.items
    .filter(({ lostKey = [] }) => lostKey.length > 0 && lostKey.every((column) => grouped.has(column)))
    .flatMap((item) =>
      item.columns
        .filter((column) => read.has(column) && !grouped.has(column))
        .map(({ name }) => columnRef(item.name, name)),
    );
}
