import type { Node } from '@pgsql/types';
import { isNode, nameParts, stringNodes } from './tree.js';

export function operation(operator: string, lexpr: Node, rexpr: Node): Node {
  return { A_Expr: { kind: 'AEXPR_OP', name: stringNodes(operator), lexpr, rexpr } };
}

/** The conditions joined by AND, as flat as the parser would read them. */
export function allOf(conditions: readonly (Node | undefined)[]): Node {
  const args = conditions.flatMap(conjunctsOf);
  return args.length === 1 ? args[0]! : { BoolExpr: { boolop: 'AND_EXPR', args } };
}

export function conjunctsOf(condition: Node | undefined): Node[] {
  if (isNode(condition, 'BoolExpr') && condition.BoolExpr.boolop === 'AND_EXPR') return condition.BoolExpr.args ?? [];
  return condition ? [condition] : [];
}

export function castTo(type: string[], arg: Node): Node {
  return { TypeCast: { arg, typeName: { names: stringNodes(...type), typemod: -1 } } };
}

export function textConstant(sval: string): Node {
  return { A_Const: { sval: { sval } } };
}

/** The operator of a plain binary or unary operation. */
export function operatorOf(node: Node | undefined): string | undefined {
  return isNode(node, 'A_Expr') && node.A_Expr.kind === 'AEXPR_OP' ? nameParts(node.A_Expr.name).at(-1) : undefined;
}

export function functionOf(node: Node | undefined): string | undefined {
  return isNode(node, 'FuncCall') ? nameParts(node.FuncCall.funcname).at(-1) : undefined;
}

export function textOf(node: Node | undefined): string | undefined {
  return isNode(node, 'A_Const') && node.A_Const.sval ? (node.A_Const.sval.sval ?? '') : undefined;
}

export function numberOf(node: Node | undefined): number | undefined {
  if (!isNode(node, 'A_Const')) return undefined;
  const { ival, fval } = node.A_Const;
  return ival ? (ival.ival ?? 0) : fval && Number(fval.fval);
}

/** The items of a list, or the node alone. */
export function itemsOf(node: Node | undefined): Node[] {
  if (isNode(node, 'List')) return node.List.items ?? [];
  return node ? [node] : [];
}
