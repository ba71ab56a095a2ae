import type { Row, Session } from '../db/session.js';
import { CATALOG_SETTINGS, CATALOG_SQL } from './catalog-sql.js';
import type { Catalog, CatalogEntry, Origin } from './catalog.js';
import { hasColumn, keepKeys } from './keys.js';
import type { ForeignKey, Relation } from './relation.js';
import { mapInSlices } from './slices.js';

interface DatabaseJson extends Pick<Catalog, 'types' | 'roles' | 'databases'> {
  readonly functions: [string, Origin[]][];
  readonly operators: [string, Origin[]][];
}

interface GrantedJson extends Pick<Relation, 'estimatedRows' | 'rowSecurity' | 'comment' | 'columns'> {
  readonly keys: readonly (ForeignKey & { readonly kind: 'p' | 'u' | 'f' })[];
}

/** Reads the catalog as the session's current role, with no cache. */
export async function readCatalog(session: Session): Promise<Catalog> {
  const [databaseRow, ...relationRows] = await session.query(CATALOG_SQL, { settings: CATALOG_SETTINGS });
  const { functions, operators, ...database } = JSON.parse(String(databaseRow?.[0])) as DatabaseJson;
  const parsed = await mapInSlices(relationRows, parseRelationRow);

  const entries = parsed.map(({ entry }) => entry);
  const granted = new Map(parsed.flatMap(({ relation }) => (relation ? [[relation.oid, relation]] : [])));
  const isGranted = (oid: number, column: string) => hasColumn(granted.get(oid), column);
  return {
    ...database,
    relations: await mapInSlices(granted.values(), (relation) => keepKeys(relation, isGranted)),
    entries: new Map(entries.filter((entry) => !isSystem(entry)).map((entry) => [entry.oid, entry])),
    systemEntries: entries.filter(isSystem),
    functions: new Map(functions),
    operators: new Map(operators),
  };
}

function parseRelationRow([entryJson, grantedJson]: Row): { entry: CatalogEntry; relation?: Relation } {
  const entry = JSON.parse(String(entryJson)) as CatalogEntry;
  if (!grantedJson) return { entry };

  const { oid, schema, name, kind } = entry;
  const { keys, ...granted } = JSON.parse(grantedJson) as GrantedJson;
  const keysOf = (wanted: string) => keys.filter((key) => key.kind === wanted);
  const relation = {
    oid,
    schema,
    name,
    kind,
    ...granted,
    primaryKey: keysOf('p')[0]?.columns ?? [],
    uniqueKeys: keysOf('u').map(({ columns }) => columns),
    foreignKeys: keysOf('f').map(({ columns, to, toColumns }) => ({ columns, to, toColumns })),
  };
  return { entry, relation };
}

function isSystem({ schema }: CatalogEntry): boolean {
  return schema === 'pg_catalog' || schema === 'information_schema';
}
