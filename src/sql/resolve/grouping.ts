import type { Node } from '@pgsql/types';
import { columnRef, isNode, stringNodes } from '../tree.js';
import { bareName, resolveColumnRef } from './column.js';
import { resolveExpression } from './expression.js';
import { findColumn, type FromItem, type Scope, type ScopeColumn } from './scope.js';
import type { Output } from './select.js';

type Columns = readonly ScopeColumn[];

/**
 * Resolves GROUP BY. Grouping by a table's key lets a query read its other columns. A subquery has no key, so for a
 * replaced table those that are `read` are added.
 */
export function resolveGrouping(
  keys: Node[],
  outputs: readonly Output[],
  read: readonly Columns[],
  scope: Scope,
): void {
  const resolved = keys.map((key) => ({ isSet: isNode(key, 'GroupingSet'), columns: resolveKey(key, outputs, scope) }));
  const alwaysGrouped = new Set(resolved.flatMap(({ isSet, columns }) => (isSet ? [] : columns)));
  // A column of a grouping set must not be added, or it would no longer be NULL in the totals.
  const grouped = new Set(resolved.flatMap(({ columns }) => columns));
  const ungrouped = new Set(read.flat().filter((column) => !grouped.has(column)));

  for (const item of scope.namespace.items) {
    if (!item.lostKey?.length || !item.lostKey.every((column) => alwaysGrouped.has(column))) continue;
    const added = item.columns.filter((column) => ungrouped.has(column));
    keys.push(...added.map(({ name }) => columnRef(item.name, name)));
    if (read.includes(item.columns)) keys.push(wholeRowOf(item));
  }
}

/** Returns the plain columns that the key groups by. In GROUP BY, a bare name means an input column first. */
function resolveKey(key: Node, outputs: readonly Output[], scope: Scope): Columns {
  const members = membersOf(key);
  if (members) return members.flatMap((member) => resolveKey(member, outputs, scope));

  const name = bareName(key);
  const isOutputName = name !== undefined && !findColumn(scope.namespace.columns, name);
  const byName: Output | undefined = isOutputName ? findColumn(outputs, name) : undefined;
  const output = isNode(key, 'A_Const') ? outputs[(key.A_Const.ival?.ival ?? 0) - 1] : byName;
  if (output) return output.column ? [output.column] : [];
  if (isNode(key, 'ColumnRef')) return resolveColumnRef(key.ColumnRef, scope);
  resolveExpression(key, scope);
  return [];
}

function membersOf(key: Node): Node[] | undefined {
  if (isNode(key, 'GroupingSet')) return key.GroupingSet.content ?? [];
  return isNode(key, 'RowExpr') && key.RowExpr.row_format === 'COERCE_IMPLICIT_CAST' ? key.RowExpr.args : undefined;
}

function wholeRowOf({ name }: FromItem): Node {
  return { ColumnRef: { fields: [...stringNodes(name), { A_Star: {} }] } };
}
