import type { Column, Relation } from '../catalog/relation.js';
import { quoteName } from '../sql/print.js';
import { wordsOf } from './words.js';

/** A column, under the name that the model reads and writes. */
export interface Field {
  readonly name: string;
  readonly column: Column;
}

/** A foreign key, in the model's names. */
export interface Key {
  readonly columns: readonly string[];
  readonly to: string;
  readonly toColumns: readonly string[];
}

export interface Table<Source extends Relation = Relation> {
  readonly name: string;
  readonly relation: Source;
  readonly fields: readonly Field[];
  /** May lead to tables that a cut outline has left out. */
  readonly keys: readonly Key[];
}

/** A schema as the model knows schemas: every name in lower case, unquoted, unique, and with no schema part. */
export type Outline<Source extends Relation = Relation> = readonly Table<Source>[];

/** Leaves room for a suffix under Postgres's 63 bytes, past which the parser would cut a name. */
const MAX_NAME_BYTES = 58;

export function shortened(name: string): string {
  const letters = [...name].slice(0, MAX_NAME_BYTES);
  while (Buffer.byteLength(letters.join('')) > MAX_NAME_BYTES) letters.pop();
  return letters.join('');
}

function plainName(real: string): string {
  const words = /^[a-z_][a-z\d_]*$/.test(real) ? real : wordsOf(real).join('_');
  const name = shortened(/^[\p{L}_]/u.test(words) ? words : `n${words}`);
  const isReserved = /^\w+$/.test(name) && quoteName(name) !== name;
  return isReserved ? `${name}_` : name;
}

/** `name`, with a number if it is taken. The result is then taken too. */
export function claimName(name: string, taken: Set<string>): string {
  let free = name;
  for (let n = 2; taken.has(free); n++) free = `${name}_${n}`;
  taken.add(free);
  return free;
}

/** Of tables that share a name, the first on the search path keeps it, and the others get their schema's in front. */
function tableNames(relations: readonly Relation[], searchPath: readonly string[]): Map<number, string> {
  const namesakes = new Map<string, Relation[]>();
  for (const relation of relations) {
    const name = plainName(relation.name);
    if (!namesakes.get(name)?.push(relation)) namesakes.set(name, [relation]);
  }
  const taken = new Set(namesakes.keys());
  const names = new Map<number, string>();
  for (const [name, group] of namesakes) {
    const onPath = searchPath.flatMap((schema) => group.filter((relation) => relation.schema === schema));
    const holder = group.length === 1 ? group[0] : onPath[0];
    for (const relation of group) {
      names.set(relation.oid, relation === holder ? name : claimName(plainName(`${relation.schema}_${name}`), taken));
    }
  }
  return names;
}

function fieldsOf(relation: Relation): Field[] {
  const taken = new Set<string>();
  return relation.columns.map((column) => ({ name: claimName(plainName(column.name), taken), column }));
}

/** Gives one of `relations` as a table of their outline, so that a large one can be built a little at a time. */
export function outliner<Source extends Relation>(
  relations: readonly Source[],
  searchPath: readonly string[],
): (relation: Source) => Table<Source> {
  const names = tableNames(relations, searchPath);
  const byOid = new Map(relations.map((relation) => [relation.oid, relation]));
  const fields = new Map<number, Field[]>();
  const fieldsFor = (oid: number) => fields.get(oid) ?? fields.set(oid, fieldsOf(byOid.get(oid)!)).get(oid)!;
  const fieldNames = (oid: number, columns: readonly string[]) =>
    columns.flatMap((real) => fieldsFor(oid).find(({ column }) => column.name === real)?.name ?? []);

  return (relation) => ({
    name: names.get(relation.oid)!,
    relation,
    fields: fieldsFor(relation.oid),
    keys: relation.foreignKeys.flatMap((key) => {
      const to = names.get(key.to);
      if (!to) return [];
      const columns = fieldNames(relation.oid, key.columns);
      const toColumns = fieldNames(key.to, key.toColumns);
      const isWhole = columns.length === key.columns.length && toColumns.length === columns.length;
      return isWhole ? [{ columns, to, toColumns }] : [];
    }),
  });
}

export function outlineOf<Source extends Relation>(
  relations: readonly Source[],
  searchPath: readonly string[],
): Outline<Source> {
  return relations.map(outliner(relations, searchPath));
}

export function fieldOf(table: Table | undefined, name: string): Field | undefined {
  return table?.fields.find((field) => field.name === name);
}

/** The table with only some of its fields, and the keys among those. */
export function withFields<Source extends Relation>(table: Table<Source>, fields: readonly Field[]): Table<Source> {
  const kept = new Set(fields.map(({ name }) => name));
  return { ...table, fields, keys: table.keys.filter((key) => key.columns.every((name) => kept.has(name))) };
}

export function isKeyField(table: Table, field: Field): boolean {
  return (
    table.relation.primaryKey.includes(field.column.name) || table.keys.some((key) => key.columns.includes(field.name))
  );
}
