import type { Node, RangeVar, SelectStmt } from '@pgsql/types';
import type { TypeFamily } from '../catalog/relation.js';
import { fieldOf, type Field, type Table } from '../prompt/outline.js';
import { numberOf, operatorOf } from '../sql/expressions.js';
import { findNodes, isNode, nameParts, stringNodes, type NodeKind, type NodeOf } from '../sql/tree.js';

/** Something in FROM. Only a table of the outline has known columns. */
export interface Source {
  readonly alias: string;
  readonly node: Node;
  readonly table?: Table;
}

/** One SELECT, without those nested in it. */
export interface Scope {
  readonly select: SelectStmt;
  /** The SELECT around it, whose columns it may use. */
  readonly outer?: Scope;
  readonly sources: Source[];
}

/** The table that a name in FROM means. It is not asked about the names of CTEs. */
export type TableFinder = (name: RangeVar) => Table | undefined;

/** The nodes of a kind that belong to this SELECT, and not to one inside it. */
export function ownNodes<Kind extends NodeKind>(root: unknown, kind: Kind): NodeOf<Kind>[] {
  return findNodes(root, kind, ['SelectStmt']);
}

function sourcesOf(node: Node | undefined, findTable: TableFinder): Source[] {
  if (!node) return [];
  if (isNode(node, 'JoinExpr'))
    return [node.JoinExpr.larg, node.JoinExpr.rarg].flatMap((side) => sourcesOf(side, findTable));
  if (isNode(node, 'RangeVar')) {
    const table = findTable(node.RangeVar);
    return [{ alias: node.RangeVar.alias?.aliasname ?? node.RangeVar.relname!, node, table }];
  }
  const { alias } = Object.values(node)[0] as Pick<RangeVar, 'alias'>;
  return [{ alias: alias?.aliasname ?? '', node }];
}

/** Every SELECT of a query, outer ones first. */
export function scopesOf(select: SelectStmt, findTable: TableFinder, outer?: Scope): Scope[] {
  const { larg, rarg, withClause, ...clauses } = select;
  const ctes = ownNodes(withClause, 'CommonTableExpr').map(({ CommonTableExpr: cte }) => cte);
  const hiding =
    (visible: typeof ctes): TableFinder =>
    (name) =>
      !name.schemaname && visible.some(({ ctename }) => ctename === name.relname) ? undefined : findTable(name);
  const inside = (root: unknown, find: TableFinder, around?: Scope) =>
    ownNodes(root, 'SelectStmt').flatMap(({ SelectStmt: inner }) => scopesOf(inner, find, around));

  const find = hiding(ctes);
  const inCtes = ctes.flatMap((cte, at) =>
    inside(cte, hiding(withClause?.recursive ? ctes : ctes.slice(0, at)), outer),
  );
  if (larg && rarg) return [...inCtes, ...scopesOf(larg, find, outer), ...scopesOf(rarg, find, outer)];

  const { fromClause = [], ...rest } = clauses;
  const scope: Scope = { select, outer, sources: fromClause.flatMap((item) => sourcesOf(item, find)) };
  const isLateral = ownNodes(fromClause, 'RangeSubselect').some(({ RangeSubselect: item }) => item.lateral);
  const inFrom = inside(fromClause, find, isLateral ? scope : outer);
  return [scope, ...inCtes, ...inFrom, ...inside(rest, find, scope)];
}

export function qualifiedName(ref: NodeOf<'ColumnRef'>): { qualifier?: string; name: string } {
  const parts = nameParts(ref.ColumnRef.fields);
  return { qualifier: parts.at(-2), name: parts.at(-1)! };
}

export function sourceNamed(scope: Scope | undefined, alias: string): Source | undefined {
  return scope && (scope.sources.find((source) => source.alias === alias) ?? sourceNamed(scope.outer, alias));
}

/** A bare name in ORDER BY that means an output column, as Postgres reads it. */
export function meansOutputColumn({ select }: Scope, ref: NodeOf<'ColumnRef'>): boolean {
  const { qualifier, name } = qualifiedName(ref);
  const isSortKey = ownNodes(select.sortClause, 'SortBy').some(({ SortBy: { node } }) => node === ref);
  return (
    !qualifier && isSortKey && ownNodes(select.targetList, 'ResTarget').some(({ ResTarget: t }) => t.name === name)
  );
}

export type FieldFinder = (table: Table | undefined, name: string) => Field | undefined;

export interface Binding {
  readonly source: Source;
  readonly field: Field;
}

/** The table column that a reference means, if it means one. */
export function bindingOf(scope: Scope, node: Node | undefined, findField: FieldFinder = fieldOf): Binding | undefined {
  if (!isNode(node, 'ColumnRef') || meansOutputColumn(scope, node)) return undefined;
  const { qualifier, name } = qualifiedName(node);
  for (let level: Scope | undefined = scope; level; level = level.outer) {
    const candidates = level.sources.filter(({ alias }) => !qualifier || alias === qualifier);
    for (const source of candidates) {
      const field = findField(source.table, name);
      if (field) return { source, field };
    }
    if (qualifier ? candidates.length > 0 : candidates.some(({ table }) => !table)) break;
  }
  return undefined;
}

export function familyOf(scope: Scope, node: Node | undefined): TypeFamily | undefined {
  return bindingOf(scope, node)?.field.column.family;
}

export function ownReferences(scope: Scope): NodeOf<'ColumnRef'>[] {
  return ownNodes(scope.select, 'ColumnRef');
}

/** Points a reference at a column, in place. */
export function rename(ref: NodeOf<'ColumnRef'>, qualifier: string | undefined, name: string): void {
  const last: Node[] = name === '*' ? [{ A_Star: {} }] : stringNodes(name);
  ref.ColumnRef.fields = [...(qualifier ? stringNodes(qualifier) : []), ...last];
}

export function outputsOf({ select }: Scope): Node[] {
  return ownNodes(select.targetList, 'ResTarget').flatMap(({ ResTarget: { val } }) => val ?? []);
}

/** What an item of GROUP BY or ORDER BY stands for: the output of that position or name, or else itself. */
export function outputOrSelf(scope: Scope, item: Node): Node {
  const written = isNode(item, 'ColumnRef') && !bindingOf(scope, item) ? qualifiedName(item) : undefined;
  const named = ownNodes(scope.select.targetList, 'ResTarget').find(
    ({ ResTarget: output }) => written && !written.qualifier && output.name === written.name,
  );
  return named?.ResTarget.val ?? outputsOf(scope)[(numberOf(item) ?? 0) - 1] ?? item;
}

/** The SELECTs that a UNION, INTERSECT or EXCEPT combines, or the SELECT alone. */
export function branchesOf(select: SelectStmt): SelectStmt[] {
  return select.larg && select.rarg ? [select.larg, select.rarg].flatMap(branchesOf) : [select];
}

/** The columns on both sides of `a = b`. */
export function equatedBy(scope: Scope, condition: Node | undefined): [Binding, Binding] | undefined {
  if (operatorOf(condition) !== '=' || !isNode(condition, 'A_Expr')) return undefined;
  const left = bindingOf(scope, condition.A_Expr.lexpr);
  const right = bindingOf(scope, condition.A_Expr.rexpr);
  return left && right && [left, right];
}

export function countsRows({ select }: Scope): boolean {
  return ownNodes(select, 'FuncCall').some(({ FuncCall: call }) => call.agg_star);
}
