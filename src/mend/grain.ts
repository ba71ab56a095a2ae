import { conjunctsOf, functionOf } from '../sql/expressions.js';
import type { NodeOf } from '../sql/tree.js';
import type { Doubt } from './doubt.js';
import { bindingOf, equatedBy, ownNodes, type Binding, type Scope, type Source } from './scopes.js';

const isSame = (a: Binding, b: Binding) => a.source === b.source && a.field === b.field;

function columnsOf(source: Source): Binding[] {
  return source.table?.fields.map((field) => ({ source, field })) ?? [];
}

/** The pairs of columns that ON and WHERE make equal, each in both orders. */
function equalitiesOf(scope: Scope): [Binding, Binding][] {
  const { fromClause, whereClause } = scope.select;
  const conditions = [whereClause, ...ownNodes(fromClause, 'JoinExpr').map(({ JoinExpr: join }) => join.quals)];
  return conditions.flatMap(conjunctsOf).flatMap((condition): [Binding, Binding][] => {
    const pair = equatedBy(scope, condition);
    return pair ? [pair, [pair[1], pair[0]]] : [];
  });
}

/** The declared keys of a source, and the columns that others refer to, as a view has no declared ones. */
function uniqueKeysOf(source: Source, { sources }: Scope): (readonly string[])[] {
  const { name, relation, fields } = source.table!;
  const modelName = (real: string) => fields.find(({ column }) => column.name === real)?.name ?? '';
  const declared = [relation.primaryKey, ...relation.uniqueKeys].filter((key) => key.length > 0);
  const referring = sources.flatMap(({ table }) => table?.keys ?? []).filter(({ to }) => to === name);
  return [...declared.map((key) => key.map(modelName)), ...referring.map(({ toColumns }) => toColumns)];
}

/** A test for the columns that have just one value once those of `given` are fixed. */
export function fixedBy(given: readonly Binding[], scope: Scope): (column: Binding) => boolean {
  const fixed = [...given];
  const isFixed = (column: Binding) => fixed.some((known) => isSame(known, column));
  const isOneRow = (source: Source) => {
    const names = fixed.filter((known) => known.source === source).map(({ field }) => field.name);
    return uniqueKeysOf(source, scope).some((key) => key.every((name) => names.includes(name)));
  };
  const equalities = equalitiesOf(scope);
  let before;
  do {
    before = fixed.length;
    const equal = equalities.filter(([left]) => isFixed(left)).map(([, right]) => right);
    const ofSameRow = scope.sources.filter((source) => source.table && isOneRow(source)).flatMap(columnsOf);
    for (const column of [...equal, ...ofSameRow]) if (!isFixed(column)) fixed.push(column);
  } while (fixed.length > before);
  return isFixed;
}

export function areEquated(a: Binding, b: Binding, scope: Scope): boolean {
  return equalitiesOf(scope).some(([left, right]) => isSame(left, a) && isSame(right, b));
}

/** The joined tables that may have several rows for one of `source`, and so repeat it. */
export function repeatersOf(source: Source, scope: Scope): Source[] {
  const isFixed = fixedBy(columnsOf(source), scope);
  const joined = new Set(equalitiesOf(scope).map(([left]) => left.source));
  return scope.sources.filter((other) => joined.has(other) && !columnsOf(other).every(isFixed));
}

/** Doubts a sum or average whose rows a join repeats. */
export function doubtRepeatedRows(scope: Scope): Doubt[] {
  const isRepeated = ({ FuncCall: call }: NodeOf<'FuncCall'>) => {
    const sources = ownNodes(call.args, 'ColumnRef').flatMap((ref) => bindingOf(scope, ref)?.source ?? []);
    return sources.length > 0 && sources.every((source) => repeatersOf(source, scope).length > 0);
  };
  const totals = ownNodes(scope.select, 'FuncCall').filter((call) => ['sum', 'avg'].includes(functionOf(call)!));
  return totals.some(isRepeated)
    ? [{ factor: 0.3, reason: 'A join repeats the rows that are summed or averaged.' }]
    : [];
}
