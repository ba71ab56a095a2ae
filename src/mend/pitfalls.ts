import type { Node } from '@pgsql/types';
import { functionOf, numberOf, operation, operatorOf, textConstant } from '../sql/expressions.js';
import { isNode, nameParts, replaceNode, stringNodes } from '../sql/tree.js';
import { comparisonsOf } from './comparisons.js';
import type { Doubt } from './doubt.js';
import { outputsOf } from './grouping.js';
import { bindingOf, familyOf, ownNodes, type Scope } from './scopes.js';

export function isNeverNull(scope: Scope, node: Node | undefined): boolean {
  const hasOuterJoin = ownNodes(scope.select.fromClause, 'JoinExpr').some(
    ({ JoinExpr: join }) => join.jointype !== 'JOIN_INNER',
  );
  return functionOf(node) === 'count' || (!hasOuterJoin && bindingOf(scope, node)?.field.column.notNull === true);
}

/** Postgres sorts NULL above every value, which would put the unknown at the top of a top N. */
function sortNullsLast(scope: Scope): void {
  for (const { SortBy: sort } of ownNodes(scope.select, 'SortBy')) {
    const key = outputsOf(scope)[(numberOf(sort.node) ?? 0) - 1] ?? sort.node;
    const leadsWithNulls = sort.sortby_dir === 'SORTBY_DESC' && sort.sortby_nulls === 'SORTBY_NULLS_DEFAULT';
    if (leadsWithNulls && !isNeverNull(scope, key)) sort.sortby_nulls = 'SORTBY_NULLS_LAST';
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

/** 1 / 2 is 0 in SQL, and a half to whoever asked. A ratio of nothing is unknown, and no reason to fail the rest. */
function divideExactly(scope: Scope): void {
  const operations = ownNodes(scope.select, 'A_Expr');
  for (const division of operations.toReversed()) {
    const { lexpr, rexpr } = division.A_Expr;
    if (operatorOf(division) !== '/') continue;
    // `age / 10 * 10` rounds down on purpose.
    const makesBuckets = operations.some(
      (other) =>
        operatorOf(other) === '*' &&
        other.A_Expr.lexpr === division &&
        numberOf(other.A_Expr.rexpr) === (numberOf(rexpr) ?? NaN),
    );
    if (!makesBuckets && mayBeInteger(scope, lexpr) && mayBeInteger(scope, rexpr)) {
      division.A_Expr.lexpr = operation('*', { A_Const: { fval: { fval: '1.0' } } }, lexpr!);
    }
    const isGuarded = isNode(rexpr, 'A_Const') || (isNode(rexpr, 'A_Expr') && rexpr.A_Expr.kind === 'AEXPR_NULLIF');
    if (!isGuarded) {
      const zero: Node = { A_Const: { ival: {} } };
      division.A_Expr.rexpr = { A_Expr: { kind: 'AEXPR_NULLIF', name: stringNodes('='), lexpr: rexpr, rexpr: zero } };
    }
  }
}

/** A postcode or an order number is often stored as text. */
function quoteNumbersForText(scope: Scope): void {
  for (const { field, constant, operator } of comparisonsOf(scope)) {
    const number = numberOf(constant);
    if (field.column.family === 'text' && operator === '=' && number !== undefined) {
      replaceNode(constant, textConstant(String(number)));
    }
  }
}

/** Rewrites SQL that would run and quietly mean something other than what was asked, or doubts it. */
export function avoidPitfalls(scope: Scope): Doubt[] {
  sortNullsLast(scope);
  divideExactly(scope);
  quoteNumbersForText(scope);
  const withNull = comparisonsOf(scope).filter(
    ({ constant }) => isNode(constant, 'A_Const') && constant.A_Const.isnull,
  );
  return withNull.map(() => ({ factor: 0.01, reason: 'A comparison with NULL is never true.' }));
}
