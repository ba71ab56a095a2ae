import type { Relation } from './relation.js';

/** Drops each key that rests on a column, of this relation or the referenced one, for which `isKept` is false. */
export function keepKeys<Kept extends Relation>(
  relation: Kept,
  isKept: (oid: number, column: string) => boolean,
): Kept {
  const isWhole = (columns: readonly string[], oid = relation.oid) => columns.every((column) => isKept(oid, column));
  return {
    ...relation,
    primaryKey: isWhole(relation.primaryKey) ? relation.primaryKey : [],
    uniqueKeys: relation.uniqueKeys.filter((key) => isWhole(key)),
    foreignKeys: relation.foreignKeys.filter((key) => isWhole(key.columns) && isWhole(key.toColumns, key.to)),
  };
}

export function hasColumn(relation: Relation | undefined, name: string): boolean {
  return relation?.columns.some((column) => column.name === name) ?? false;
}
