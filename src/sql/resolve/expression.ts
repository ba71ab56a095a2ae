import type { A_Expr, A_Indirection, FuncCall, Node, SubLink, TypeName, WindowDef } from '@pgsql/types';
import { AGGREGATES } from '../functions.js';
import { nameParts, type NodeKind, type NodeOf, stringNodes } from '../tree.js';
import { resolveColumnRef } from './column.js';
import { ResolveError, type Scope } from './scope.js';
import { resolveSubquery } from './select.js';

type Children = Node | readonly (Node | undefined)[] | undefined;

/** Checks a node's own names, and returns the children that are left to visit. */
type Handler<Kind extends NodeKind> = (body: NodeOf<Kind>[Kind], scope: Scope) => Children | void;

/** Every kind of node that an expression may hold. Any other is refused. */
const HANDLERS = {
  A_ArrayExpr: ({ elements }) => elements,
  A_Const: () => undefined,
  A_Expr: resolveOperation,
  A_Indices: ({ lidx, uidx }) => [lidx, uidx],
  A_Indirection: resolveIndirection,
  BoolExpr: ({ args }) => args,
  BooleanTest: ({ arg }) => arg,
  CaseExpr: ({ arg, args = [], defresult }, { names }) => {
    if (arg) names.impliedOperator('=');
    return [arg, ...args, defresult];
  },
  CaseWhen: ({ expr, result }) => [expr, result],
  CoalesceExpr: ({ args }) => args,
  CollateClause: ({ arg }) => arg,
  ColumnRef: (ref, scope) => {
    const columns = resolveColumnRef(ref, scope);
    scope.onRead?.(columns);
  },
  FuncCall: resolveCall,
  GroupingFunc: ({ args }) => args,
  List: ({ items }) => items,
  MinMaxExpr: ({ args }) => args,
  NamedArgExpr: ({ arg }) => arg,
  NullTest: ({ arg }) => arg,
  ParamRef: ({ number = 0 }, { names }) => names.parameter(number),
  RowExpr: ({ args }) => args,
  SortBy: (sort, { names }) => {
    if (sort.useOp) sort.useOp = names.operator(sort.useOp);
    return sort.node;
  },
  SQLValueFunction: () => undefined,
  SubLink: resolveSubLink,
  TypeCast: ({ arg, typeName }, scope) => {
    resolveType(typeName, scope);
    return arg;
  },
  WindowDef: windowParts,
} satisfies { [Kind in NodeKind]?: Handler<Kind> };

export function resolveExpression(node: Children, scope: Scope): void {
  if (node === undefined) return;
  if (Array.isArray(node)) return node.forEach((child: Node | undefined) => resolveExpression(child, scope));

  for (const [kind, body] of Object.entries(node)) {
    if (!Object.hasOwn(HANDLERS, kind)) throw unsupported(kind);
    const handler = HANDLERS[kind as keyof typeof HANDLERS] as (body: unknown, scope: Scope) => Children;
    resolveExpression(handler(body, scope), scope);
  }
}

export function unsupported(kind: string): ResolveError {
  const feature = /^(?:Range)?(Json|Xml|TableSample|TableFunc)/.exec(kind)?.[1];
  const words = { Json: 'SQL/JSON syntax', Xml: 'XML syntax', TableSample: 'TABLESAMPLE', TableFunc: 'XMLTABLE' };
  return new ResolveError('construct', `${words[feature as keyof typeof words] ?? kind} is not supported`);
}

export function resolveType(type: TypeName = {}, scope: Scope): void {
  scope.names.type(type);
  resolveExpression(type.typmods, scope);
}

function resolveOperation(operation: A_Expr, { names }: Scope): Children {
  const { kind = 'AEXPR_OP', name = [] } = operation;
  if (kind.startsWith('AEXPR_OP')) operation.name = names.operator(name);
  else if (kind.includes('BETWEEN')) ['<', '<=', '>', '>='].forEach((implied) => names.impliedOperator(implied));
  else names.impliedOperator(nameParts(name).join('.'));
  return [operation.lexpr, operation.rexpr];
}

function resolveIndirection({ arg, indirection = [] }: A_Indirection, { names }: Scope): Children {
  if (indirection.some((step) => 'A_Star' in step)) throw unsupported('(value).*');
  nameParts(indirection.filter((step) => 'String' in step)).forEach((field) => names.field(field));
  return [arg, ...indirection.filter((step) => !('String' in step))];
}

function resolveCall(call: FuncCall, scope: Scope): Children {
  scope.names.call(call);
  const { args = [], agg_order = [], agg_filter, over } = call;
  const isAggregate = !over && AGGREGATES.has(nameParts(call.funcname).at(-1) ?? '');
  // To an outer query, a subquery's aggregate is an ordinary expression.
  const onRead = isAggregate ? scope.outer?.onRead : scope.onRead;
  resolveExpression([...args, ...agg_order, agg_filter], { ...scope, onRead });
  return over && windowParts(over);
}

function windowParts({ partitionClause = [], orderClause = [], startOffset, endOffset }: WindowDef): Children {
  return [...partitionClause, ...orderClause, startOffset, endOffset];
}

function resolveSubLink(link: SubLink, scope: Scope): Children {
  if (link.testexpr) {
    // IN has no operator of its own. Writing one turns it into the equivalent `= ANY`.
    const written = link.operName ?? stringNodes('=');
    const operator = scope.names.operator(written);
    if (operator !== written) link.operName = operator;
  }
  resolveSubquery(link.subselect, scope);
  return link.testexpr;
}
