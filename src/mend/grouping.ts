import type { Node } from '@pgsql/types';
import { functionOf, numberOf } from '../sql/expressions.js';
import { printSql } from '../sql/print.js';
import { columnRef, isNode, type NodeOf } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { stepOf } from './from-clause.js';
import type { JoinGraph, Step } from '../prompt/join-graph.js';
import { bindingOf, ownNodes, ownReferences, qualifiedName, sourceNamed, type Binding, type Scope } from './scopes.js';

export function outputsOf({ select }: Scope): Node[] {
  return ownNodes(select.targetList, 'ResTarget').flatMap(({ ResTarget: { val } }) => val ?? []);
}

function starColumns(scope: Scope, node: Node): Node[] | undefined {
  if (!isNode(node, 'ColumnRef')) return undefined;
  const { qualifier, name } = qualifiedName(node);
  const table = name === '*' && qualifier ? sourceNamed(scope, qualifier)?.table : undefined;
  return table?.fields.map((field) => columnRef(qualifier!, field.name));
}

/** Whether `key` refers from the column's own table to another, so that a group holds many of the column's values. */
function groupsMany(key: Binding, { source }: Binding): boolean {
  const { keys = [], relation } = source.table ?? {};
  const isOwnKey = relation?.primaryKey.includes(key.field.column.name);
  return key.source === source && !isOwnKey && keys.some(({ columns }) => columns.includes(key.field.name));
}

/** Adds the selected and sorted columns that a GROUP BY lacks, and doubts one that would split the groups. */
export function completeGroupBy(scope: Scope): Doubt[] {
  const { groupClause, sortClause } = scope.select;
  if (!groupClause || groupClause.some((item) => isNode(item, 'GroupingSet'))) return [];
  const outputs = outputsOf(scope);
  const grouped = new Set(groupClause.map((item) => printSql(outputs[(numberOf(item) ?? 0) - 1] ?? item)));
  const sortKeys = ownNodes(sortClause, 'SortBy').flatMap(({ SortBy: { node } }) => node ?? []);
  const written = groupClause.flatMap((item) => bindingOf(scope, item) ?? []);
  const doubts: Doubt[] = [];
  for (const node of [...outputs, ...sortKeys].flatMap((item) => starColumns(scope, item) ?? item)) {
    const binding = bindingOf(scope, node);
    if (!binding || grouped.has(printSql(node))) continue;
    if (written.length > 0 && written.every((key) => groupsMany(key, binding))) {
      doubts.push({
        factor: 0.1,
        reason: `"${binding.field.column.name}" differs within the groups that were asked for.`,
      });
    }
    grouped.add(printSql(node));
    groupClause.push(structuredClone(node));
  }
  return doubts;
}

/** Whether each row of the join holds a different row of `alias`, so that a sum over it counts nothing twice. */
function isGrain(alias: string, steps: readonly Step[], cameBy?: Step): boolean {
  return steps.every((step) => {
    if (step === cameBy || (step.from.name !== alias && step.to.name !== alias)) return true;
    const [child, parent] = step.toParent ? [step.from, step.to] : [step.to, step.from];
    const keyColumns = step.key.columns.map((name) => child.fields.find((field) => field.name === name)?.column.name);
    const uniqueKeys = [child.relation.primaryKey, ...child.relation.uniqueKeys];
    const isOneToOne = uniqueKeys.some((key) => key.length > 0 && key.every((name) => keyColumns.includes(name)));
    return (
      (child.name === alias || isOneToOne) && isGrain(child.name === alias ? parent.name : child.name, steps, step)
    );
  });
}

/** Doubts a sum or average whose rows a join repeats. */
export function doubtRepeatedRows(scope: Scope, graph: JoinGraph): Doubt[] {
  const conditions = ownNodes(scope.select.fromClause, 'JoinExpr').flatMap(({ JoinExpr: join }) =>
    ownNodes(join.quals, 'A_Expr'),
  );
  const allSteps = conditions.flatMap((condition) => stepOf(scope, condition, graph) ?? []);
  const steps = [...new Map(allSteps.map((step) => [step.key, step])).values()];
  const isTable = (alias: string) => scope.sources.filter(({ table }) => table?.name === alias).length === 1;
  if (steps.some(({ from, to }) => !isTable(from.name) || !isTable(to.name)) || steps.length >= scope.sources.length)
    return [];
  const isRepeated = (call: NodeOf<'FuncCall'>) => {
    const refs = ownReferences(scope).filter((ref) => ownNodes(call.FuncCall.args, 'ColumnRef').includes(ref));
    const tables = refs.flatMap((ref) => bindingOf(scope, ref)?.source.table ?? []);
    return tables.length > 0 && !tables.some((table) => isGrain(table.name, steps));
  };
  const totals = ownNodes(scope.select, 'FuncCall').filter((call) => ['sum', 'avg'].includes(functionOf(call)!));
  return totals.some(isRepeated)
    ? [{ factor: 0.3, reason: 'A join repeats the rows that are summed or averaged.' }]
    : [];
}
