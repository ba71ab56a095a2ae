import type { Node, SelectStmt } from '@pgsql/types';
import { itemsOf } from '../expressions.js';
import { isNode, nameParts } from '../tree.js';
import { isStar } from './column.js';

export const UNNAMED = '?column?';

/** The name that Postgres gives an output column without AS. It follows FigureColname in parse_target.c. */
export function outputName(node: Node | undefined): string {
  return strongName(node) ?? weakName(node) ?? UNNAMED;
}

function strongName(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if ('ColumnRef' in node) return lastName(node.ColumnRef.fields);
  if ('A_Indirection' in node) return lastName(node.A_Indirection.indirection) ?? strongName(node.A_Indirection.arg);
  if ('FuncCall' in node) return lastName(node.FuncCall.funcname);
  if ('TypeCast' in node) return strongName(node.TypeCast.arg);
  if ('CollateClause' in node) return strongName(node.CollateClause.arg);
  if ('CaseExpr' in node) return strongName(node.CaseExpr.defresult);
  if ('A_Expr' in node) return node.A_Expr.kind === 'AEXPR_NULLIF' ? 'nullif' : undefined;
  if ('A_ArrayExpr' in node) return 'array';
  if ('RowExpr' in node) return 'row';
  if ('CoalesceExpr' in node) return 'coalesce';
  if ('GroupingFunc' in node) return 'grouping';
  if ('MinMaxExpr' in node) return node.MinMaxExpr.op === 'IS_LEAST' ? 'least' : 'greatest';
  if ('SQLValueFunction' in node) return node.SQLValueFunction.op?.replace(/^SVFOP_|_N$/g, '').toLowerCase();
  if (!('SubLink' in node)) return undefined;

  const { subLinkType, subselect } = node.SubLink;
  if (subLinkType === 'EXISTS_SUBLINK') return 'exists';
  if (subLinkType === 'ARRAY_SUBLINK') return 'array';
  const isScalar = subLinkType === 'EXPR_SUBLINK' && subselect && 'SelectStmt' in subselect;
  return isScalar ? outputNamesOf(subselect.SelectStmt)[0] : undefined;
}

/** A name that gives way to that of a cast around it. */
function weakName(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if ('TypeCast' in node) return lastName(node.TypeCast.typeName?.names);
  if ('CollateClause' in node) return weakName(node.CollateClause.arg);
  if ('A_Indirection' in node) return weakName(node.A_Indirection.arg);
  return 'CaseExpr' in node ? 'case' : undefined;
}

/** A SELECT's column names, without resolving anything. A star counts as one unnamed column. */
export function outputNamesOf({ larg, valuesLists, targetList = [] }: SelectStmt): string[] {
  if (larg) return outputNamesOf(larg);
  if (valuesLists) return itemsOf(valuesLists[0]).map((_, index) => `column${index + 1}`);
  const targets = targetList.flatMap((target) => ('ResTarget' in target ? target.ResTarget : []));
  return targets.map(
    ({ name, val }) => name ?? (isNode(val, 'ColumnRef') && isStar(val.ColumnRef) ? UNNAMED : outputName(val)),
  );
}

function lastName(nodes: readonly Node[] = []): string | undefined {
  return nameParts(nodes.filter((node) => 'String' in node)).at(-1);
}
