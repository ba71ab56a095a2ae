import type { Catalog, CatalogEntry } from '../catalog/catalog.js';
import { mapInSlices } from '../catalog/slices.js';
import { PURE_FUNCTIONS } from '../sql/functions.js';
import { qualifiedName } from './pattern.js';
import type { Verdicts } from './verdict.js';

export function isView({ kind }: Pick<CatalogEntry, 'kind'>): boolean {
  return kind === 'view' || kind === 'materialized view';
}

/**
 * A view reads its tables without the rules, so one that can reach anything restricted is hidden unless it is trusted.
 * Which columns it uses does not matter: a whole-row reference names none. Returns the views that this hides.
 */
export async function hideUnsafeViews(
  verdicts: Verdicts,
  trusted: ReadonlySet<number>,
  catalog: Catalog,
): Promise<CatalogEntry[]> {
  const hidden: CatalogEntry[] = [];
  const visited = new Set<number>();

  function visit(view: CatalogEntry): void {
    if (visited.has(view.oid) || verdicts.get(view.oid)?.hidden !== undefined) return;
    visited.add(view.oid);
    const danger = dangerOf(view);
    if (danger !== undefined && !trusted.has(view.oid)) {
      verdicts.hide(view.oid, `it ${danger}, and is not under trust_views`);
      hidden.push(view);
    } else if (view.kind === 'view' && (danger !== undefined || view.reads.some((oid) => verdicts.onTrust.has(oid)))) {
      verdicts.onTrust.add(view.oid);
    }
  }

  function dangerOf({ calls, reads }: CatalogEntry): string | undefined {
    const call = calls.find((name) => !PURE_FUNCTIONS.has(name));
    if (call !== undefined) return `calls ${call}`;
    for (const oid of reads) {
      const source = catalog.entries.get(oid);
      if (!source) return 'reads a system catalog';
      visit(source);
      if (verdicts.has(oid)) return `reads ${qualifiedName(source)}, which is restricted`;
    }
    return undefined;
  }

  await mapInSlices(catalog.entries.values(), visit);
  return hidden;
}
