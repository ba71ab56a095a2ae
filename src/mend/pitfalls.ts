import type { Node, SelectStmt } from '@pgsql/types';
import { functionOf, numberOf, operation, operatorOf, textConstant } from '../sql/expressions.js';
import { printSql } from '../sql/print.js';
import { findNodes, isNode, nameParts, replaceNode, stringNodes, type NodeOf } from '../sql/tree.js';
import { comparisonsOf, isEquality } from './comparisons.js';
import type { Doubt } from './doubt.js';
import { bindingOf, familyOf, outputOrSelf, ownNodes, type Scope } from './scopes.js';

export function isNeverNull(scope: Scope, node: Node | undefined): boolean {
  const hasOuterJoin = ownNodes(scope.select.fromClause, 'JoinExpr').some(
    ({ JoinExpr: join }) => join.jointype !== 'JOIN_INNER',
  );
  return functionOf(node) === 'count' || (!hasOuterJoin && bindingOf(scope, node)?.field.column.notNull === true);
}

/** Postgres sorts NULL above every value, which would put the unknown at the top of a top N. */
export function sortNullsLast(query: SelectStmt, scopes: readonly Scope[]): void {
  // The ORDER BY of a set operation is in no scope.
  const overKnownValues = scopes.flatMap((scope) =>
    ownNodes(scope.select, 'SortBy').filter(({ SortBy: { node } }) => isNeverNull(scope, outputOrSelf(scope, node!))),
  );
  for (const item of findNodes(query, 'SortBy')) {
    const { SortBy: sort } = item;
    const leadsWithNulls = sort.sortby_dir === 'SORTBY_DESC' && sort.sortby_nulls === 'SORTBY_NULLS_DEFAULT';
    if (leadsWithNulls && !overKnownValues.includes(item)) sort.sortby_nulls = 'SORTBY_NULLS_LAST';
  }
}

/** A column of a subquery has no known type here, and may well be a count. */
function mayBeInteger(scope: Scope, node: Node | undefined): boolean {
  if (isNode(node, 'A_Const')) return node.A_Const.ival !== undefined;
  if (isNode(node, 'ColumnRef')) return (familyOf(scope, node) ?? 'int') === 'int';
  if (isNode(node, 'TypeCast')) return /^int\d?$/.test(nameParts(node.TypeCast.typeName?.names).at(-1)!);
  if (isNode(node, 'CaseExpr'))
    return ownNodes(node, 'CaseWhen').every(({ CaseWhen: when }) => mayBeInteger(scope, when.result));
  if (isNode(node, 'CoalesceExpr')) return mayBeInteger(scope, node.CoalesceExpr.args?.[0]);
  if (isNode(node, 'SubLink')) return true;
  if (isNode(node, 'FuncCall')) {
    const name = functionOf(node)!;
    return (
      ['count', 'length'].includes(name) ||
      (['sum', 'min', 'max', 'abs', 'lag', 'lead'].includes(name) && mayBeInteger(scope, node.FuncCall.args?.[0]))
    );
  }
  if (!isNode(node, 'A_Expr')) return false;
  const { lexpr, rexpr } = node.A_Expr;
  const isDays = operatorOf(node) === '-' && [lexpr, rexpr].some((side) => familyOf(scope, side) === 'date');
  return isDays || (mayBeInteger(scope, lexpr) && mayBeInteger(scope, rexpr));
}

/** `age / 10 * 10`, or `age / 10` in GROUP BY, rounds down on purpose. */
function makesBuckets(scope: Scope, division: NodeOf<'A_Expr'>): boolean {
  const width = numberOf(division.A_Expr.rexpr);
  if (width === undefined) return false;
  const isScaledBack = ownNodes(scope.select, 'A_Expr').some((product) => {
    const sides = [product.A_Expr.lexpr, product.A_Expr.rexpr];
    return operatorOf(product) === '*' && sides.includes(division) && sides.some((side) => numberOf(side) === width);
  });
  const groups = (scope.select.groupClause ?? []).map((item) => outputOrSelf(scope, item));
  return isScaledBack || ownNodes(groups, 'A_Expr').some((part) => printSql(part) === printSql(division));
}

/** 1 / 2 is 0 in SQL, and a half to whoever asked. A ratio of nothing is unknown, and no reason to fail the rest. */
function divideExactly(scope: Scope): void {
  const divisions = ownNodes(scope.select, 'A_Expr').filter((part) => operatorOf(part) === '/');
  for (const division of divisions.toReversed()) {
    const { lexpr, rexpr } = division.A_Expr;
    if (mayBeInteger(scope, lexpr) && mayBeInteger(scope, rexpr) && !makesBuckets(scope, division)) {
      division.A_Expr.lexpr = operation('*', { A_Const: { fval: { fval: '1.0' } } }, lexpr!);
    }
    const isGuarded = isNode(rexpr, 'A_Const') || (isNode(rexpr, 'A_Expr') && rexpr.A_Expr.kind === 'AEXPR_NULLIF');
    if (!isGuarded) {
      const zero: Node = { A_Const: { ival: {} } };
      division.A_Expr.rexpr = { A_Expr: { kind: 'AEXPR_NULLIF', name: stringNodes('='), lexpr: rexpr, rexpr: zero } };
    }
  }
}

/** A postcode or an order number is often stored as text, with the leading zeros that the question gives it. */
function quoteNumbersForText(scope: Scope, question: string): void {
  const asked: string[] = question.match(/\d+(\.\d+)?/g) ?? [];
  for (const { field, constant } of comparisonsOf(scope).filter(isEquality)) {
    const number = numberOf(constant);
    if (field.column.family !== 'text' || number === undefined) continue;
    const written = printSql(constant);
    const padded = asked.includes(written) ? undefined : asked.find((digits) => digits.replace(/^0+/, '') === written);
    replaceNode(constant, textConstant(padded ?? written));
  }
}

/** Rewrites SQL that would run and quietly mean something other than what was asked, or doubts it. */
export function avoidPitfalls(scope: Scope, question: string): Doubt[] {
  divideExactly(scope);
  quoteNumbersForText(scope, question);
  const withNull = comparisonsOf(scope).filter(
    ({ constant }) => isNode(constant, 'A_Const') && constant.A_Const.isnull,
  );
  return withNull.map(() => ({ factor: 0.01, reason: 'A comparison with NULL is never true.' }));
}
