import type { Column, Relation } from '../catalog/relation.js';
import { stemsOf } from '../prompt/words.js';

/** A column that refers to another relation's key, though no constraint says so. */
export interface InferredJoin {
  readonly from: Relation;
  readonly column: string;
  readonly to: Relation;
  readonly toColumn: string;
}

interface Target {
  readonly relation: Relation;
  readonly key: Column;
}

const KEY_WORDS = new Set(['id', 'key', 'code', 'no', 'num', 'number', 'cd', 'sk', 'uuid', 'sku', 'ref']);
const TABLE_PREFIXES = new Set(['tbl', 'dim', 'stg', 't']);

function entityOf(relation: Relation): string {
  const stems = stemsOf(relation.name);
  return (stems.length > 1 && TABLE_PREFIXES.has(stems[0]!) ? stems.slice(1) : stems).join('');
}

/** The primary key or, where none is declared (as in a view), a column named `id` or `<table>_id`. */
function keyOf(relation: Relation): Column | undefined {
  const { primaryKey, columns } = relation;
  if (primaryKey.length > 1) return undefined;
  if (primaryKey.length === 1) return columns.find(({ name }) => name === primaryKey[0]);
  const names = ['id', `${entityOf(relation)}id`];
  return columns.find(({ name }) => names.includes(stemsOf(name).join('')));
}

/** The names, with their words run together, that a column referring to this key would have. */
function referringNames({ relation, key }: Target): string[] {
  const stems = stemsOf(key.name);
  const own = stems.join('');
  if (KEY_WORDS.has(own)) return [entityOf(relation) + own].filter((name) => name !== own);
  const isBorrowed = relation.foreignKeys.some(({ columns }) => columns.includes(key.name));
  return !isBorrowed && (KEY_WORDS.has(stems.at(-1)!) || own.endsWith('id')) ? [own] : [];
}

function targetsByName(relations: readonly Relation[]): Map<string, Target[]> {
  const targets = new Map<string, Target[]>();
  for (const relation of relations) {
    const key = keyOf(relation);
    if (!key) continue;
    for (const name of referringNames({ relation, key })) {
      if (!targets.get(name)?.push({ relation, key })) targets.set(name, [{ relation, key }]);
    }
  }
  return targets;
}

/** The one candidate, preferring the relation's own schema and then a table named as the column is. None if in doubt. */
function soleTarget(candidates: Target[], from: Relation, name: string): Target | undefined {
  const narrow = (all: Target[], test: (target: Target) => boolean) => (all.some(test) ? all.filter(test) : all);
  const near = narrow(candidates, ({ relation }) => relation.schema === from.schema);
  const [target, ...rivals] = narrow(near, ({ relation }) => name.startsWith(entityOf(relation)));
  return rivals.length === 0 ? target : undefined;
}

function inferTarget(from: Relation, column: Column, targets: Map<string, Target[]>): Target | undefined {
  const stems = stemsOf(column.name);
  // An `external_user_id` is another system's, and an `owner_id` beside an `owner_type` refers to several tables.
  if (
    stems[0] === 'external' ||
    from.columns.some(({ name }) => name === column.name.replace(/_id$/, '_type') && name !== column.name)
  ) {
    return undefined;
  }
  // `assigned_user_id` refers to users too, so leading words may be dropped while two remain.
  for (let start = 0; start < Math.max(1, stems.length - 1); start++) {
    const name = stems.slice(start).join('');
    const candidates = targets.get(name)?.filter(({ key }) => key.family === column.family);
    if (!candidates?.length) continue;
    const target = soleTarget(candidates, from, name);
    return target?.key === column ? undefined : target;
  }
  return undefined;
}

function joinsFrom(from: Relation, targets: Map<string, Target[]>): InferredJoin[] {
  const declared = new Set(from.foreignKeys.flatMap(({ columns }) => columns));
  return from.columns.flatMap((column) => {
    const mayRefer = /(id|key|code|no|num|number|cd|sk|sku|ref)$/i.test(column.name) && !declared.has(column.name);
    const target = mayRefer ? inferTarget(from, column, targets) : undefined;
    return target ? [{ from, column: column.name, to: target.relation, toColumn: target.key.name }] : [];
  });
}

/** Joins that names imply where no key is declared: `user_id` to `users.id`, or an id name that tables share. */
export function inferJoins(relations: readonly Relation[]): InferredJoin[] {
  const targets = targetsByName(relations);
  return relations.flatMap((from) => joinsFrom(from, targets));
}

/** Gives one of `relations` its inferred joins as foreign keys. */
export function joinAdder<Source extends Relation>(relations: readonly Source[]): (relation: Source) => Source {
  const targets = targetsByName(relations);
  return (relation) => {
    const inferred = joinsFrom(relation, targets).map(({ column, to, toColumn }) => ({
      columns: [column],
      to: to.oid,
      toColumns: [toColumn],
    }));
    return { ...relation, foreignKeys: [...relation.foreignKeys, ...inferred] };
  };
}

export function withInferredJoins<Source extends Relation>(relations: readonly Source[]): Source[] {
  return relations.map(joinAdder(relations));
}
