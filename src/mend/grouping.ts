import type { Node } from '@pgsql/types';
import { isKeyField } from '../prompt/outline.js';
import { printSql } from '../sql/print.js';
import { columnRef, isNode } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { fixedBy } from './grain.js';
import {
  bindingOf,
  outputOrSelf,
  outputsOf,
  ownNodes,
  qualifiedName,
  sourceNamed,
  type Binding,
  type Scope,
} from './scopes.js';

/** Columns that people take to tell rows apart, though no constraint says so. */
const LABEL = /(name|title|email)$/;

function starColumns(scope: Scope, node: Node): Node[] | undefined {
  if (!isNode(node, 'ColumnRef')) return undefined;
  const { qualifier, name } = qualifiedName(node);
  const table = name === '*' && qualifier ? sourceNamed(scope, qualifier)?.table : undefined;
  return table?.fields.map((field) => columnRef(qualifier!, field.name));
}

/** Doubts each added column that may have several values in one of the groups as they were written. */
function doubtSplitGroups(written: readonly Binding[], added: readonly Binding[], scope: Scope): Doubt[] {
  const labelled = written.filter(({ field }) => LABEL.test(field.name));
  const namedRows = labelled.flatMap(({ source }) => source.table!.fields.map((field) => ({ source, field })));
  const isFixed = fixedBy([...written, ...namedRows], scope);
  const splitting = added.find((column) => !isFixed(column));
  if (!splitting) return [];
  // Keys and expressions that leave a column open surely split it. A plain column may be unique, though undeclared.
  const isSure = written.every(({ source, field }) => isKeyField(source.table!, field));
  const reason = `"${splitting.field.column.name}" differs within the groups that were asked for.`;
  return [{ factor: isSure ? 0.1 : 0.3, reason }];
}

/** Adds the selected and sorted columns that a GROUP BY lacks, and doubts one that would split the groups. */
export function completeGroupBy(scope: Scope): Doubt[] {
  const { groupClause, sortClause } = scope.select;
  if (!groupClause || groupClause.some((item) => isNode(item, 'GroupingSet'))) return [];
  const items = groupClause.map((item) => outputOrSelf(scope, item));
  const grouped = new Set(items.map((item) => printSql(item)));
  const sortKeys = ownNodes(sortClause, 'SortBy').flatMap(({ SortBy: { node } }) => node ?? []);
  const added: Binding[] = [];
  for (const node of [...outputsOf(scope), ...sortKeys].flatMap((item) => starColumns(scope, item) ?? item)) {
    const binding = bindingOf(scope, node);
    if (!binding || grouped.has(printSql(node))) continue;
    added.push(binding);
    grouped.add(printSql(node));
    groupClause.push(structuredClone(node));
  }
  const written = items.flatMap((item) => bindingOf(scope, item) ?? []);
  return doubtSplitGroups(written, added, scope);
}
