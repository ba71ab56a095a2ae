import type { Node } from '@pgsql/types';
import type { Catalog } from '../catalog/catalog.js';
import { hasColumn, keepKeys } from '../catalog/keys.js';
import type { Column, Relation } from '../catalog/relation.js';
import { mapInSlices } from '../catalog/slices.js';
import type { Restriction, VisibleRelation } from './access.js';
import type { Verdicts } from './verdict.js';

const EVERY_ROW: Node = { A_Const: { boolval: { boolval: true } } };

/** What Postgres grants, less what the verdicts withhold. */
export async function trimRelations(catalog: Catalog, verdicts: Verdicts): Promise<VisibleRelation[]> {
  const trimmed = await mapInSlices(catalog.relations, (relation) => {
    const definedColumns = catalog.entries.get(relation.oid)?.columnNames.length;
    return trimRelation(relation, verdicts, relation.columns.length === definedColumns);
  });
  const visible = new Map(trimmed.flatMap((relation) => (relation ? [[relation.oid, relation]] : [])));

  // A masked column no longer identifies a row or joins to one.
  const isIntact = (oid: number, column: string) =>
    hasColumn(visible.get(oid), column) && !visible.get(oid)?.maskedColumns.has(column);
  return mapInSlices(visible.values(), (relation) => keepKeys(relation, isIntact));
}

function trimRelation(relation: Relation, verdicts: Verdicts, isFullyGranted: boolean): VisibleRelation | null {
  const verdict = verdicts.get(relation.oid);
  const columns = relation.columns.filter(({ name }) => !verdict?.hiddenColumns.has(name));
  if (verdict?.hidden !== undefined || columns.length === 0) return null;

  const masks = [...(verdict?.masks ?? [])].filter(([masked]) => columns.some(({ name }) => name === masked));
  const filters = verdict?.filters.map(({ node }) => node) ?? [];
  // The rows that a trusted view leaves out need the same fence as those that a filter does.
  if (verdicts.onTrust.has(relation.oid)) filters.push(EVERY_ROW);
  const restriction: Restriction = {
    masks: new Map(masks.map(([column, { node }]) => [column, node])),
    filters,
    withoutChildren: verdict?.withoutChildren !== undefined,
  };
  // A view, a foreign table, a mask and a filter can each depend on the session's settings.
  const isStored = relation.kind !== 'view' && relation.kind !== 'foreign table';
  const isReadAsStored = !relation.rowSecurity && masks.length === 0 && filters.length === 0;
  return {
    ...relation,
    columns: columns.map((column) => restrictColumn(column, restriction)),
    sameForEverySession: isStored && isReadAsStored,
    statisticsAreVisible: isStored && isReadAsStored && !restriction.withoutChildren,
    maskedColumns: new Set(restriction.masks.keys()),
    restriction: verdict || filters.length > 0 || !isFullyGranted ? restriction : null,
  };
}

function restrictColumn(column: Column, { masks, filters }: Restriction): Column {
  if (masks.has(column.name)) return { ...column, notNull: false, indexed: false, labels: null };
  // The fence around a row filter keeps all but the simplest conditions from the table's indexes.
  return filters.length > 0 ? { ...column, indexed: false } : column;
}
