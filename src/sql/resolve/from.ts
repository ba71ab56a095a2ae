import type { Alias, JoinExpr, Node, RangeFunction } from '@pgsql/types';
import { outputColumnsOf } from '../functions.js';
import { isNode, nameParts, type NodeOf, stringNodes } from '../tree.js';
import { resolveExpression, resolveType, unsupported } from './expression.js';
import { outputName } from './output-name.js';
import {
  concatNamespaces,
  EMPTY_NAMESPACE,
  findColumn,
  innerScope,
  type Namespace,
  type ResolvedTable,
  ResolveError,
  type Scope,
  type ScopeColumn,
  searchScopes,
  spend,
} from './scope.js';
import { resolveSubquery } from './select.js';

/** Printing and parsing a column of a replaced table, against looking one up. */
const REPLACED_COLUMN_WORK = 100;

export function resolveFrom(items: readonly Node[], scope: Scope): Namespace {
  return items.reduce((before, item) => concatNamespaces(before, resolveItem(item, scope, before)), EMPTY_NAMESPACE);
}

/** `before` is what stands to the item's left, which only a function or a LATERAL subquery can see. */
function resolveItem(node: Node, scope: Scope, before: Namespace): Namespace {
  const namespace = resolveItemByKind(node, scope, before);
  spend(
    scope,
    [before, namespace].reduce((sum, { items, columns }) => sum + items.length + columns.length, 0),
  );
  return namespace;
}

function resolveItemByKind(node: Node, scope: Scope, before: Namespace): Namespace {
  if (isNode(node, 'RangeVar')) return resolveTable(node, scope);
  if ('JoinExpr' in node) return resolveJoin(node.JoinExpr, scope, before);
  if ('RangeFunction' in node) return resolveFunctions(node.RangeFunction, innerScope(scope, before));
  if (!('RangeSubselect' in node)) throw unsupported(Object.keys(node).join());

  const { subquery, lateral, alias } = node.RangeSubselect;
  const names = resolveSubquery(subquery, lateral ? innerScope(scope, before) : scope);
  return namespaceOf(alias?.aliasname ?? '', renameDerived(names, alias?.colnames, scope));
}

function resolveTable(node: NodeOf<'RangeVar'>, scope: Scope): Namespace {
  const { schemaname, relname = '', alias } = node.RangeVar;
  const withQuery = schemaname ? undefined : searchScopes(scope, ({ withQueries }) => withQueries?.get(relname));
  if (withQuery) return namespaceOf(alias?.aliasname ?? relname, renameDerived(withQuery(), alias?.colnames, scope));

  const table = scope.names.table(node);
  if (table.replaced) spend(scope, (table.columns.length + 1) * REPLACED_COLUMN_WORK);
  return namespaceOfTable(relname, alias, table);
}

function renameColumns(names: readonly string[], aliases: readonly Node[] | undefined): string[] {
  const renamed = nameParts(aliases);
  return [...renamed, ...names.slice(renamed.length)];
}

/**
 * Where a query's or a join's columns stand depends on what only Postgres knows, such as a function's result type. So
 * a list of aliases may replace a name that seems to lie beyond its end.
 */
export function renameDerived(names: readonly string[], aliases: readonly Node[] | undefined, scope: Scope): string[] {
  if (aliases) names.slice(aliases.length).forEach((name) => scope.names.field(name));
  return renameColumns(names, aliases);
}

function namespaceOf(name: string, columnNames: readonly string[]): Namespace {
  const columns = columnNames.map((column) => ({ name: column }));
  return { items: [{ name, columns }], columns };
}

function namespaceOfTable(name: string, alias: Alias | undefined, table: ResolvedTable): Namespace {
  const names = table.columns;
  const { primaryKey, onCondition } = table.replaced ?? {};
  const columns = renameColumns(names, alias?.colnames).map((renamed, index) => ({
    name: renamed,
    onCondition: onCondition?.bind(null, names[index] ?? ''),
  }));
  const lostKey = primaryKey?.flatMap((key) => columns[names.indexOf(key)] ?? []);
  const item = { name: alias?.aliasname ?? name, schema: alias ? undefined : table.schema, columns, lostKey };
  return { items: [item], columns };
}

function resolveJoin(join: JoinExpr, scope: Scope, before: Namespace): Namespace {
  if (!join.larg || !join.rarg) throw unsupported('a join without two sides');
  const left = resolveItem(join.larg, scope, before);
  const right = resolveItem(join.rarg, scope, concatNamespaces(before, left));
  const both = concatNamespaces(left, right);
  resolveExpression(join.quals, innerScope(scope, both));

  const merged = mergedColumns(join, left, right);
  if (merged.length > 0) scope.names.impliedOperator('=');
  const columns = [...merged, ...both.columns.filter(({ name }) => !findColumn(merged, name))];
  const { alias, join_using_alias: usingAlias } = join;
  if (alias) return namespaceOf(alias.aliasname ?? '', renameDerived(namesOf(columns), alias.colnames, scope));

  const usingItems = usingAlias ? namespaceOf(usingAlias.aliasname ?? '', namesOf(merged)).items : [];
  return { items: [...both.items, ...usingItems], columns };
}

/** The columns of USING or NATURAL, each as the side's column whose values it has. */
function mergedColumns({ isNatural, usingClause, jointype }: JoinExpr, left: Namespace, right: Namespace) {
  const inBoth = (name: string) => findColumn(left.columns, name) && findColumn(right.columns, name);
  const names = isNatural ? namesOf(left.columns).filter(inBoth) : nameParts(usingClause);
  return names.map((name): ScopeColumn => {
    const column = inBoth(name) && findColumn((jointype === 'JOIN_RIGHT' ? right : left).columns, name);
    if (!column) throw new ResolveError('column', `column "${name}" specified in USING clause does not exist`);
    return jointype === 'JOIN_FULL' ? { name } : column;
  });
}

function namesOf(columns: readonly ScopeColumn[]): string[] {
  return columns.map(({ name }) => name);
}

function resolveFunctions(range: RangeFunction, scope: Scope): Namespace {
  const entries = (range.functions ?? []).map((entry) => ('List' in entry ? (entry.List.items ?? []) : [entry]));
  const calls = entries.flatMap(([call, definitions]) => {
    const ownDefinitions = isNode(definitions, 'List') ? definitions.List.items : undefined;
    return splitUnnest(call).map((part) => ({ call: part, definitions: ownDefinitions ?? range.coldeflist }));
  });
  const aliasname = range.alias?.aliasname ?? outputName(calls[0]?.call);
  const lists = calls.map(({ call, definitions }) => {
    resolveExpression(call, scope);
    if (definitions) return definitions.map((definition) => resolveDefinition(definition, scope));
    return outputColumnsOf(outputName(call)) ?? [calls.length === 1 ? aliasname : outputName(call)];
  });
  if (calls.length > entries.length) {
    range.is_rowsfrom = true;
    range.functions = calls.map(({ call }) => ({ List: { items: [call, {} as Node] } }));
  }

  const columns = renameColumns(lists.flat(), range.alias?.colnames);
  // The names depend on the function's result type, which is not known here. Writing them out makes them certain.
  if (!range.coldeflist) range.alias = { aliasname, colnames: stringNodes(...columns) };
  const hasOrdinalityName = !range.ordinality || columns.length > lists.flat().length;
  return namespaceOf(aliasname, hasOrdinalityName ? columns : [...columns, 'ordinality']);
}

/** Postgres expands `unnest(a, b)` to one call per array, but only while the name has no schema. */
function splitUnnest(call: Node | undefined): Node[] {
  if (!isNode(call, 'FuncCall')) return call ? [call] : [];
  const { funcname, args = [] } = call.FuncCall;
  if (args.length < 2 || nameParts(funcname).join('.') !== 'unnest') return [call];
  return args.map((array) => ({ FuncCall: { funcname, args: [array] } }));
}

function resolveDefinition(definition: Node, scope: Scope): string {
  if (!('ColumnDef' in definition)) throw unsupported('this column definition');
  resolveType(definition.ColumnDef.typeName, scope);
  return definition.ColumnDef.colname ?? '';
}
