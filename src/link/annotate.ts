import { LRUCache } from 'lru-cache';
import type { Column, ForeignKey } from '../catalog/relation.js';
import { mapInSlices } from '../catalog/slices.js';
import type { Config, TableNotes } from '../config/config.js';
import { PgError } from '../db/pg-error.js';
import { guardSelect } from '../guard/select.js';
import type { Access, TrimmedSchema, VisibleRelation } from '../policy/access.js';
import { matchName, NameError, type Match, type NameShape } from '../policy/pattern.js';
import { outliner, type Outline } from '../prompt/outline.js';
import { parseSelect, SqlSyntaxError } from '../sql/parse.js';
import { quoteName } from '../sql/print.js';
import { joinAdder } from './joins.js';

/** A visible relation, with the DBA's notes worked into its comments and keys. */
export interface KnownRelation extends VisibleRelation {
  /** A condition that every generated query applies. */
  readonly askFilter?: string;
}

/** A name that matches nothing may be one that this role cannot see. `askgate check` reports real typos. */
function visibleMatches(name: string, shape: NameShape, { schema }: Access): Match<VisibleRelation>[] {
  try {
    return matchName(name, [shape], schema.relations, ({ columns }) => columns.map((column) => column.name));
  } catch (error) {
    if (error instanceof NameError) return [];
    throw error;
  }
}

/** A column's setting, under its name as it is or in another case. */
function settingFor<Setting>(settings: Record<string, Setting>, { name }: Column): Setting | undefined {
  return Object.entries(settings).find(
    ([key]) => [key, key.toLowerCase()].includes(name) || key === quoteName(name),
  )?.[1];
}

function labelled(column: Column, labels: Record<string, string> | undefined): Column {
  if (!labels) return column;
  const separator = column.family === 'int' ? ' ' : ' = ';
  const codes = Object.entries(labels).map(([value, label]) => value + separator + label);
  return { ...column, comment: codes.join(', ') };
}

function declaredJoins({ columns }: VisibleRelation, joins: TableNotes['joins'], access: Access): ForeignKey[] {
  return columns.flatMap((column) => {
    const target = settingFor(joins, column);
    const [to] = target ? visibleMatches(target, 'SCHEMA.TABLE.COLUMN', access) : [];
    return to?.columns ? [{ columns: [column.name], to: to.table.oid, toColumns: to.columns }] : [];
  });
}

function canApply(filter: string, { schema, name }: VisibleRelation, access: Access): boolean {
  try {
    guardSelect(parseSelect(`SELECT FROM ${quoteName(schema, name)} WHERE ${filter}`), access);
    return true;
  } catch (error) {
    if (error instanceof PgError || error instanceof SqlSyntaxError) return false;
    throw error;
  }
}

function withNotes(relation: KnownRelation, notes: TableNotes, access: Access): KnownRelation {
  const filters = [relation.askFilter, notes.filter].filter((filter) => filter !== undefined);
  return {
    ...relation,
    askFilter: filters.map((filter) => `(${filter}\n)`).join(' AND ') || undefined,
    comment: [notes.synonyms.join(', '), relation.comment].filter(Boolean).join('; ') || null,
    columns: relation.columns.map((column) => labelled(column, settingFor(notes.values, column))),
    foreignKeys: [...declaredJoins(relation, notes.joins, access), ...relation.foreignKeys],
  };
}

function knownRelations(access: Access, tables: Config['tables']): KnownRelation[] {
  const known = new Map<number, KnownRelation>(access.schema.relations.map((relation) => [relation.oid, relation]));
  for (const [name, notes] of Object.entries(tables)) {
    for (const { table } of visibleMatches(name, 'SCHEMA.TABLE', access)) {
      // Without its filter a table would give wrong answers, so it goes when the role cannot read what the filter does.
      if (notes.skip || (notes.filter && !canApply(notes.filter, table, access))) known.delete(table.oid);
      const relation = known.get(table.oid);
      if (relation) known.set(table.oid, withNotes(relation, notes, access));
    }
  }
  return [...known.values()];
}

const MAX_SEARCH_PATHS = 8;

/** By search path. The config needs no place in the key, as a new one makes a new trimmed schema. */
type Outlines = LRUCache<string, Promise<Outline<KnownRelation>>>;

const outlines = new WeakMap<TrimmedSchema, Outlines>();

async function buildOutline(access: Access, config: Config): Promise<Outline<KnownRelation>> {
  const known = knownRelations(access, config.tables);
  const joined = await mapInSlices(known, joinAdder(known));
  return mapInSlices(joined, outliner(joined, access.identity.searchPath));
}

/** All that ASK knows of a role's schema. It is the same object until the schema, config or search path changes. */
export function knownOutline(access: Access, config: Config): Promise<Outline<KnownRelation>> {
  const known: Outlines = outlines.get(access.schema) ?? new LRUCache({ max: MAX_SEARCH_PATHS });
  outlines.set(access.schema, known);
  const searchPath = JSON.stringify(access.identity.searchPath);
  if (!known.has(searchPath)) known.set(searchPath, buildOutline(access, config));
  return known.get(searchPath)!;
}
