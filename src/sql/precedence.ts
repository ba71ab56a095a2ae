import type { A_Expr, Node } from '@pgsql/types';
import { nameParts } from './tree.js';

// From the loosest binding to the tightest, as in Postgres's gram.y.
const [LOGIC, IS, COMPARISON, PREDICATE, OTHER, SUM, PRODUCT, POWER, AT_TIME_ZONE, COLLATE, SIGN, ATOM] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
] as const;

const OPERATORS = new Map<string, number>([
  ...['<', '>', '=', '<=', '>=', '<>'].map((name) => [name, COMPARISON] as const),
  ...['+', '-'].map((name) => [name, SUM] as const),
  ...['*', '/', '%'].map((name) => [name, PRODUCT] as const),
  ['^', POWER],
]);

/** Whether an operand would bind differently, or not parse, if it were printed without parentheses. */
export function needsParentheses(operand: Node, parent: Node, side: 'left' | 'right'): boolean {
  const [inner, outer] = [precedenceOf(operand), precedenceOf(parent)];
  if (inner === ATOM) return false;
  // BETWEEN's lower bound has a narrower grammar, which lacks COLLATE and AT TIME ZONE.
  if (outer === PREDICATE && side === 'right' && hasPostfixClause(operand)) return true;
  const chains = side === 'left' && outer >= OTHER && isBinary(operand) && isBinary(parent);
  return inner < outer || (inner === outer && !chains) || isQuantified(operand);
}

/** Whether a node is printed with an operator or a keyword outside any brackets. */
export function isOperation(node: Node): boolean {
  return precedenceOf(node) !== ATOM;
}

function precedenceOf(node: Node): number {
  if ('A_Expr' in node) return precedenceOfOperation(node.A_Expr);
  if ('BoolExpr' in node) return LOGIC;
  if ('NullTest' in node || 'BooleanTest' in node) return IS;
  if ('CollateClause' in node) return COLLATE;
  if ('SubLink' in node && node.SubLink.testexpr) {
    return node.SubLink.operName ? precedenceOfOperator(node.SubLink.operName) : PREDICATE;
  }
  if (!('FuncCall' in node)) return ATOM;

  const { funcname, args = [], funcformat } = node.FuncCall;
  const name = nameParts(funcname).join('.');
  if (name === 'pg_catalog.timezone' && args.length === 2) return AT_TIME_ZONE;
  const isNormalizedTest = name === 'pg_catalog.is_normalized' && funcformat === 'COERCE_SQL_SYNTAX';
  return isNormalizedTest || name === 'pg_catalog.overlaps' ? IS : ATOM;
}

function precedenceOfOperation({ kind = 'AEXPR_OP', name = [], lexpr }: A_Expr): number {
  if (kind === 'AEXPR_NULLIF') return ATOM;
  if (kind.includes('DISTINCT')) return IS;
  if (!kind.startsWith('AEXPR_OP')) return PREDICATE;
  const precedence = precedenceOfOperator(name);
  return !lexpr && precedence === SUM ? SIGN : precedence;
}

function precedenceOfOperator(name: readonly Node[]): number {
  return OPERATORS.get(nameParts(name).join('.')) ?? OTHER;
}

function hasPostfixClause(node: Node | undefined): boolean {
  if (!node) return false;
  if ('A_Expr' in node) return hasPostfixClause(node.A_Expr.lexpr) || hasPostfixClause(node.A_Expr.rexpr);
  return precedenceOf(node) === COLLATE || precedenceOf(node) === AT_TIME_ZONE;
}

function isBinary(node: Node): boolean {
  return 'A_Expr' in node && node.A_Expr.lexpr !== undefined;
}

function isQuantified(node: Node): boolean {
  return 'SubLink' in node || ('A_Expr' in node && /_(ANY|ALL)$/.test(node.A_Expr.kind ?? ''));
}
