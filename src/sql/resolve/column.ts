import type { ColumnRef, Node } from '@pgsql/types';
import { isNode, nameParts } from '../tree.js';
import { findColumn, type FromItem, ResolveError, type Scope, type ScopeColumn, searchScopes, spend } from './scope.js';

/**
 * The columns that a reference stands for: one, or all of a star's or a whole row's. Postgres reads `t.f` as the call
 * `f(t)` when t has no such column, so a reference that does not resolve here must never reach it.
 */
export function resolveColumnRef(ref: ColumnRef, scope: Scope): readonly ScopeColumn[] {
  const columns = columnsOf(ref, scope);
  spend(scope, columns.length + scope.namespace.items.length);
  return columns;
}

function columnsOf(ref: ColumnRef, scope: Scope): readonly ScopeColumn[] {
  const parts = nameParts(ref.fields);
  const name = parts.at(-1) ?? '';
  if (parts.length === 1) return isStar(ref) ? scope.namespace.columns : resolveBareName(name, scope);

  const item = resolveQualifier(ref, parts.slice(0, -1), scope);
  if (isStar(ref)) return item.columns;
  const column = findColumn(item.columns, name);
  if (!column) throw new ResolveError('column', `column ${item.name}.${name} does not exist`);
  return [column];
}

export function isStar({ fields = [] }: ColumnRef): boolean {
  return fields.some((field) => 'A_Star' in field);
}

export function bareName(node: Node | undefined): string | undefined {
  const isBare = isNode(node, 'ColumnRef') && node.ColumnRef.fields?.length === 1 && !isStar(node.ColumnRef);
  return isBare ? nameParts(node.ColumnRef.fields)[0] : undefined;
}

function resolveBareName(name: string, scope: Scope): readonly ScopeColumn[] {
  const column = searchScopes(scope, ({ namespace }) => findColumn(namespace.columns, name));
  if (column) return [column];

  const item = findItem(scope, name);
  if (!item) throw new ResolveError('column', `column "${name}" does not exist`);
  scope.names.wholeRow?.(name);
  return item.columns;
}

function resolveQualifier(ref: ColumnRef, qualifier: readonly string[], scope: Scope): FromItem {
  const [name = '', schema] = qualifier.toReversed();
  // Postgres gives a VALUES list this name, which would take the reference from an outer alias of the same.
  const item = name === '*VALUES*' ? undefined : findItem(scope, name, schema);
  if (!item) throw new ResolveError('relation', `missing FROM-clause entry for table "${name}"`);

  if (schema !== undefined && item.lostKey) {
    if (findItem(scope, name) !== item) throw new ResolveError('construct', `table "${name}" needs an alias here`);
    ref.fields = ref.fields?.slice(-2);
  }
  return item;
}

function findItem(scope: Scope, name: string, schema?: string): FromItem | undefined {
  const matches = (item: FromItem) => item.name === name && (schema === undefined || item.schema === schema);
  return searchScopes(scope, ({ namespace }) => namespace.items.find(matches));
}
