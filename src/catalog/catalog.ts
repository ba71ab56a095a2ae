import type { Relation } from './relation.js';

/** Any relation, granted or not. Rules may name it, and views and inheritance may lead to it. */
export interface CatalogEntry {
  readonly oid: number;
  readonly schema: string;
  readonly name: string;
  readonly kind: Relation['kind'];
  readonly isPartition: boolean;
  /** Why the role cannot read it, or null if it can. */
  readonly unreadable: 'no usage' | 'no select' | 'not populated' | null;
  readonly columnNames: readonly string[];
  /** The relations that it inherits from or is a partition of. */
  readonly parents: readonly number[];
  readonly generatedColumns: readonly { readonly name: string; readonly from: readonly string[] }[];
  /** The relations that a view's own query reads. */
  readonly reads: readonly number[];
  /** The functions that a view's own query calls. Those of users, unlike built-in and extension ones, are qualified. */
  readonly calls: readonly string[];
}

/** Who defines a function or operator. One name can have overloads of several origins. */
export type Origin = 'builtin' | 'extension' | 'user';

export interface Routines {
  readonly functions: ReadonlyMap<string, readonly Origin[]>;
  readonly operators: ReadonlyMap<string, readonly Origin[]>;
}

/** A type outside pg_catalog that is neither a row nor an array. */
export interface CustomType {
  readonly schema: string;
  readonly name: string;
  /** As a column of this type has it in `type`. */
  readonly printed: string;
  /** Its own, and its array type's. */
  readonly oids: readonly number[];
  readonly inExtension: boolean;
}

export interface Roles {
  readonly all: readonly string[];
  /** The login role and all that it is a member of. Being a superuser adds none. */
  readonly ofLogin: readonly string[];
  /** The same for the current role. */
  readonly ofCurrent: readonly string[];
  readonly loginIsSuperuser: boolean;
}

/** One database as one role finds it, before any rule of the DBA's. */
export interface Catalog extends Routines {
  /** What the role may SELECT, by schema and name. Partitions are read through their parents. */
  readonly relations: readonly Relation[];
  readonly entries: ReadonlyMap<number, CatalogEntry>;
  /** The relations of pg_catalog and information_schema. */
  readonly systemEntries: readonly CatalogEntry[];
  readonly types: readonly CustomType[];
  readonly roles: Roles;
  readonly databases: readonly string[];
}

const entriesByName = new WeakMap<Catalog, ReadonlyMap<string, CatalogEntry>>();

/** Any relation by its exact name, a system one too. */
export function findEntry(catalog: Catalog, schema: string, name: string): CatalogEntry | undefined {
  const byName =
    entriesByName.get(catalog) ??
    new Map(
      [...catalog.entries.values(), ...catalog.systemEntries].map((entry) => [`${entry.schema}\0${entry.name}`, entry]),
    );
  entriesByName.set(catalog, byName);
  return byName.get(`${schema}\0${name}`);
}
