import type { SelectStmt } from '@pgsql/types';
import { fieldOf, type Outline, type Table } from '../prompt/outline.js';
import { findNodes, nameParts, replaceNode, stringNodes } from '../sql/tree.js';
import {
  bindingOf,
  ownNodes,
  ownReferences,
  qualifiedName,
  rename,
  sourceNamed,
  type FieldFinder,
  type Scope,
  type Source,
  type TableFinder,
} from './scopes.js';

/** For queries that are written in the database's own names. */
export const realField: FieldFinder = (table, name) => table?.fields.find(({ column }) => column.name === name);

export function realTableFinder(outline: Outline, searchPath: readonly string[]): TableFinder {
  return ({ schemaname, relname }) => {
    const named = outline.filter(({ relation }) => relation.name === relname);
    return (schemaname ? [schemaname] : searchPath).flatMap((schema) =>
      named.filter((t) => t.relation.schema === schema),
    )[0];
  };
}

/** A table goes by its real name, unless it has an alias or the query reads another table of that name. */
function realAlias({ alias, table }: Source, tables: readonly Table[]): string {
  const hasNamesake = tables.some((other) => other !== table && other.relation.name === table?.relation.name);
  return table?.name === alias && !hasNamesake ? table.relation.name : alias;
}

/** Whatever reads an inner SELECT goes on using the model's names for its columns. */
function keepOutputNames(scope: Scope): void {
  for (const { ResTarget: output } of ownNodes(scope.select.targetList, 'ResTarget')) {
    const field = bindingOf(scope, output.val)?.field;
    if (field && field.name !== field.column.name) output.name ??= field.name;
  }
}

/** Turns the model's names into the database's, in place. */
export function useRealNames(select: SelectStmt, scopes: readonly Scope[]): void {
  const sources = scopes.flatMap((scope) => scope.sources);
  const tables = sources.flatMap(({ table }) => table ?? []);
  scopes.filter((scope) => scope.select !== select).forEach(keepOutputNames);
  const outputNames = new Set([
    ...findNodes(select, 'ResTarget').map(({ ResTarget: output }) => output.name),
    ...findNodes(select, 'CommonTableExpr').flatMap(({ CommonTableExpr: cte }) => nameParts(cte.aliascolnames)),
  ]);
  // A column that comes through an inner `*` has its real name there.
  const passedThrough = (name: string) =>
    outputNames.has(name) ? name : (tables.map((table) => fieldOf(table, name)).find(Boolean)?.column.name ?? name);

  for (const scope of scopes) {
    for (const ref of ownReferences(scope)) {
      const { qualifier, name } = qualifiedName(ref);
      const binding = bindingOf(scope, ref);
      const source = binding?.source ?? (qualifier ? sourceNamed(scope, qualifier) : undefined);
      const real = binding?.field.column.name ?? passedThrough(name);
      const isPlain = scope.sources.length === 1 && scope.sources[0] === source && !outputNames.has(real);
      rename(ref, source && !isPlain ? realAlias(source, tables) : undefined, real);
    }
    for (const { JoinExpr: join } of ownNodes(scope.select.fromClause, 'JoinExpr')) {
      join.usingClause &&= stringNodes(...nameParts(join.usingClause).map(passedThrough));
    }
  }
  for (const source of sources) {
    if (!source.table) continue;
    const { schema: schemaname, name: relname } = source.table.relation;
    const aliasname = realAlias(source, tables);
    const alias = aliasname === relname ? {} : { alias: { aliasname } };
    replaceNode(source.node, { RangeVar: { schemaname, relname, inh: true, relpersistence: 'p', ...alias } });
  }
}
