import type { TypeName } from '@pgsql/types';
import type { CustomType } from '../catalog/catalog.js';
import type { Access, TrimmedSchema } from '../policy/access.js';
import { wordSet } from '../sql/functions.js';
import { nameParts, stringNodes } from '../sql/tree.js';
import { GuardError } from './guard-error.js';

const DATA_TYPES = wordSet(`
  bool int2 int4 int8 float4 float8 numeric money oid text varchar bpchar char name bytea bit varbit uuid
  date time timetz timestamp timestamptz interval json jsonb jsonpath xml tsvector tsquery regconfig
  inet cidr macaddr macaddr8 point line lseg box path polygon circle
  int4range int8range numrange daterange tsrange tstzrange
  int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange
`);

/** Allows built-in data types, extensions' types and those of visible columns. A table's row type is none of these. */
export function guardType(type: TypeName, access: Access): void {
  const parts = nameParts(type.names);
  const [name = '', schema] = parts.toReversed();
  if ((schema ?? 'pg_catalog') === 'pg_catalog' && DATA_TYPES.has(name.replace(/^_/, ''))) {
    // An unqualified name finds the built-in type unless search_path puts another of that name before it.
    if (access.schema.definitions.types.some((custom) => custom.name === name))
      type.names = stringNodes('pg_catalog', name);
    return;
  }

  const namesakes = access.schema.definitions.types.filter(
    (custom) => custom.name === name && isUsable(custom, access.schema),
  );
  const schemas = schema ? [schema] : access.identity.searchPath;
  const found = schemas.find((candidate) => namesakes.some((custom) => custom.schema === candidate));
  if (found === undefined) throw new GuardError('type', `type "${parts.join('.')}" does not exist or is not allowed`);
  type.names = stringNodes(found, name);
}

/** Everything that Postgres itself defines has a lower oid. */
const FIRST_CUSTOM_OID = 16_384;

/** Holds the parameter types of a Parse message to the same rule, as binding a value runs a domain's check. */
export function checkParameterTypes(oids: readonly number[], { schema }: Access): void {
  for (const oid of new Set(oids)) {
    if (oid < FIRST_CUSTOM_OID) continue;
    const custom = schema.definitions.types.find((type) => type.oids.includes(oid));
    if (!custom || !isUsable(custom, schema)) {
      throw new GuardError('type', `type with OID ${oid} does not exist or is not allowed`);
    }
  }
}

const columnTypes = new WeakMap<TrimmedSchema, ReadonlySet<string>>();

function isUsable({ inExtension, printed }: CustomType, schema: TrimmedSchema): boolean {
  const inUse =
    columnTypes.get(schema) ??
    new Set(schema.relations.flatMap(({ columns }) => columns.map(({ type }) => type.replace(/\[\]$/, ''))));
  columnTypes.set(schema, inUse);
  return inExtension || inUse.has(printed);
}
