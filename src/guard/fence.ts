import type { A_Expr, Node } from '@pgsql/types';
import type { Column, TypeFamily } from '../catalog/relation.js';
import type { VisibleRelation } from '../policy/access.js';
import { castTo, itemsOf } from '../sql/expressions.js';
import { columnRef, nameParts } from '../sql/tree.js';

/** Postgres marks the comparisons of these types leakproof. Those of numeric, enums and jsonb it does not. */
const LEAKPROOF_TYPE =
  /^(smallint|integer|bigint|boolean|text|character varying|uuid|date|timestamp)(\(\d+\))?( with(out)? time zone)?$/;
const COMPARISONS = ['=', '<', '<=', '>', '>='];

/** The planner tries only comparisons on the statistics of these, and none of those can fail. */
const COMPARED_SAFELY: readonly TypeFamily[] = ['int', 'numeric', 'enum', 'bool', 'date', 'timestamp', 'time', 'uuid'];

/**
 * Even through OFFSET 0, the planner tries a query's operators on a column's statistics, which hold values of excluded
 * rows. `LIKE 'abc\'` then fails only if one of them begins with abc. An expression that it cannot fold has none.
 */
export function withoutStatistics(value: Node, { family }: Column): Node {
  if (COMPARED_SAFELY.includes(family)) return value;
  const now: Node = { SQLValueFunction: { op: 'SVFOP_CURRENT_TIMESTAMP', typmod: -1 } };
  const never: Node = { NullTest: { arg: now, nulltesttype: 'IS_NULL' } };
  return { CaseExpr: { args: [{ CaseWhen: { expr: never, result: value } }], defresult: value } };
}

/**
 * A copy of the query's condition to run beside a row filter, where it can use the table's indexes, if that is safe.
 * It meets excluded rows there, so it must be unable to fail. It must reject NULL, or it would change an outer join.
 */
export function copyInsideFence(condition: A_Expr, columnName: string, relation: VisibleRelation): Node | undefined {
  const column = relation.columns.find(({ name }) => name === columnName);
  if (!column || relation.maskedColumns.has(columnName) || !LEAKPROOF_TYPE.test(column.type)) return undefined;

  const { kind = '', rexpr } = condition;
  const operator = nameParts(condition.name).at(-1) ?? '';
  const isComparison = ['AEXPR_OP', 'AEXPR_OP_ANY', 'AEXPR_IN'].includes(kind) && COMPARISONS.includes(operator);
  const values = itemsOf(rexpr);
  if (!rexpr || !(isComparison || kind === 'AEXPR_BETWEEN') || !values.every(isPlainValue)) return undefined;

  const copy = { ...condition, lexpr: columnRef(columnName) };
  if (column.type !== 'bigint' || values.every((value) => 'A_Const' in value)) return { A_Expr: copy };
  // The client chooses a parameter's type. With oid, the column would be converted, and that can fail.
  const isEquality = kind === 'AEXPR_OP' && operator === '=';
  return isEquality ? { A_Expr: { ...copy, rexpr: castTo(['pg_catalog', 'int8'], rexpr) } } : undefined;
}

/** A decimal constant would make it a comparison of numerics. The parser files a long integer with those. */
function isPlainValue(node: Node): boolean {
  return 'ParamRef' in node || ('A_Const' in node && /^-?\d{0,18}$/.test(node.A_Const.fval?.fval ?? ''));
}
