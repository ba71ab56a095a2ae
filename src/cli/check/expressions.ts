import type { Node } from '@pgsql/types';
import { type Catalog, type CatalogEntry, findEntry } from '../../catalog/catalog.js';
import { findNodes, nameParts } from '../../sql/tree.js';

/** The other tables that a compiled mask or filter reads. */
export function tablesReadBy(expression: Node, catalog: Catalog): CatalogEntry[] {
  return findNodes(expression, 'RangeVar').flatMap(
    ({ RangeVar: { schemaname = '', relname = '' } }) => findEntry(catalog, schemaname, relname) ?? [],
  );
}

/** The columns of `table` that an expression may read. It goes by name alone, so it can only name too many. */
export function columnsReadBy(expression: Node, table: CatalogEntry): string[] {
  const names = findNodes(expression, 'ColumnRef').map(({ ColumnRef: ref }) => nameParts(ref.fields).at(-1));
  const joins = findNodes(expression, 'JoinExpr').map(({ JoinExpr: join }) => join);
  names.push(...joins.flatMap(({ isNatural, usingClause }) => (isNatural ? '*' : nameParts(usingClause))));
  return table.columnNames.filter((column) => names.includes(column) || names.includes('*'));
}
