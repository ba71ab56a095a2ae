import type { Catalog, CatalogEntry } from '../catalog/catalog.js';
import { mapInSlices } from '../catalog/slices.js';
import { qualifiedName } from './pattern.js';
import type { Verdict, Verdicts } from './verdict.js';

export function ancestorsOf(entry: CatalogEntry, catalog: Catalog): CatalogEntry[] {
  const ancestors = new Set([entry]);
  for (const { parents } of ancestors) {
    parents.flatMap((oid) => catalog.entries.get(oid) ?? []).forEach((parent) => ancestors.add(parent));
  }
  return [...ancestors].slice(1);
}

/** A parent shows its children's rows and a child holds some of its parent's, so a rule on one must bind the other. */
export async function spreadThroughInheritance(verdicts: Verdicts, catalog: Catalog): Promise<void> {
  // Changes wait until all are known, so that one child's rule does not pass through the parent to its siblings.
  const changes: (() => void)[] = [];
  await mapInSlices(catalog.entries.values(), (child) => {
    const ancestors = ancestorsOf(child, catalog);
    // With several parents, one's rule must bind the child's rows in the others too.
    const binding = [child, ...ancestors.filter(({ oid }) => !verdicts.get(oid)?.merelyUnshown)];
    for (const parent of ancestors) {
      const isStricter = (one: CatalogEntry, other: CatalogEntry) =>
        withholdsMore(verdicts.get(one.oid), verdicts.get(other.oid), parent.columnNames);
      if (binding.includes(parent) && isStricter(parent, child)) {
        changes.push(() => verdicts.hide(child.oid, `it holds rows of ${qualifiedName(parent)}, which has a rule`));
      }
      if (binding.some((holder) => isStricter(holder, parent))) changes.push(() => cutOff(parent, child, verdicts));
    }
  });
  await mapInSlices(changes, (change) => change());
}

function cutOff(parent: CatalogEntry, child: CatalogEntry, verdicts: Verdicts): void {
  const name = qualifiedName(child);
  // A partitioned table has no rows but its partitions'.
  if (child.isPartition) verdicts.hide(parent.oid, `its partition ${name} has a rule that it lacks`);
  else verdicts.of(parent.oid).withoutChildren ??= `its child ${name} has a rule that it lacks`;
}

/** Whether `one` withholds any rows, or any of `columns`, that `other` lets through. */
function withholdsMore(one: Verdict | undefined, other: Verdict | undefined, columns: readonly string[]): boolean {
  if (!one || other?.hidden !== undefined) return false;
  if (one.hidden !== undefined) return true;

  const isWithheldOnlyByOne = (column: string) => {
    if (other?.hiddenColumns.has(column)) return false;
    const mask = one.masks.get(column);
    return one.hiddenColumns.has(column) || (mask !== undefined && mask.sql !== other?.masks.get(column)?.sql);
  };
  const otherFilters = other?.filters.map(({ sql }) => sql) ?? [];
  return columns.some(isWithheldOnlyByOne) || one.filters.some(({ sql }) => !otherFilters.includes(sql));
}
