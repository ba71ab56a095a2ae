import type { Catalog, CatalogEntry } from '../catalog/catalog.js';
import { mapInSlices } from '../catalog/slices.js';
import type { RoleRules } from '../config/config.js';
import type { ConfigPath, ConfigProblem } from '../config/problems.js';
import { compileExpression, typedAsColumn } from './expression.js';
import { ancestorsOf, spreadThroughInheritance } from './inheritance.js';
import {
  COLUMN,
  eachMatch,
  type Match,
  NameError,
  type NameShape,
  qualifiedName,
  TABLE,
  TABLE_OR_COLUMN,
} from './pattern.js';
import { Verdicts } from './verdict.js';
import { hideUnsafeViews, isView } from './views.js';

export interface CompiledRules {
  readonly verdicts: Verdicts;
  /** If there are any, the verdicts are incomplete and must not be used. */
  readonly problems: readonly ConfigProblem[];
  /** The views that the rules name no part of, but make unusable. */
  readonly unusableViews: readonly CatalogEntry[];
}

export function hasRules({ show, hide, mask, rows }: RoleRules): boolean {
  return show !== undefined || [hide, Object.keys(mask), Object.keys(rows)].some((list) => list.length > 0);
}

/** What one entry under `roles` withholds, with all that follows from it. The result holds for any role's catalog. */
export async function compileRules(role: string, rules: RoleRules, catalog: Catalog): Promise<CompiledRules> {
  const entries = [...catalog.entries.values()];
  const verdicts = new Verdicts();
  const problems: ConfigProblem[] = [];

  async function forMatches(
    path: ConfigPath,
    text: string,
    shapes: readonly NameShape[],
    apply: (match: Match<CatalogEntry>) => void,
  ) {
    try {
      await mapInSlices(
        eachMatch(text, shapes, entries, (entry) => entry.columnNames),
        apply,
      );
    } catch (error) {
      if (!(error instanceof NameError)) throw error;
      problems.push({ path, message: error.message, suggestion: error.suggestion });
    }
  }

  const shown = new Map<number, Set<string>>();
  for (const [index, text] of (rules.show ?? []).entries()) {
    await forMatches(
      ['roles', role, 'show', index],
      text,
      TABLE_OR_COLUMN,
      ({ table, columns = table.columnNames }) => {
        shown.set(table.oid, new Set([...(shown.get(table.oid) ?? []), ...columns]));
      },
    );
  }
  if (rules.show) await mapInSlices(entries, (entry) => withholdUnshown(entry, shown, role, verdicts, catalog));

  for (const [index, text] of rules.hide.entries()) {
    const reason = `roles.${role}.hide has ${text}`;
    await forMatches(['roles', role, 'hide', index], text, TABLE_OR_COLUMN, ({ table, columns }) => {
      if (!columns) verdicts.hide(table.oid, reason);
      columns?.forEach((column) => verdicts.of(table.oid).hiddenColumns.set(column, reason));
    });
  }
  for (const [text, sql] of Object.entries(rules.mask)) {
    const path = ['roles', role, 'mask', text];
    await forMatches(path, text, COLUMN, ({ table, columns = [] }) => {
      const mask = compileExpression(sql, table, catalog);
      columns.forEach((column) => verdicts.mask(table.oid, column, { sql, node: typedAsColumn(mask, column), path }));
    });
  }
  for (const [text, sql] of Object.entries(rules.rows)) {
    const path = ['roles', role, 'rows', text];
    await forMatches(path, text, TABLE, ({ table }) => {
      verdicts.of(table.oid).filters.push({ sql, node: compileExpression(sql, table, catalog), path });
    });
  }
  const trusted = new Set<number>();
  for (const [index, text] of rules.trust_views.entries()) {
    await forMatches(['roles', role, 'trust_views', index], text, TABLE, ({ table }) => {
      if (!isView(table) && !text.includes('*')) throw new NameError(`${qualifiedName(table)} is not a view`);
      trusted.add(table.oid);
    });
  }

  if (!hasRules(rules)) return { verdicts, problems, unusableViews: [] };
  await mapInSlices(entries, (entry) => hideDerivedColumns(entry, verdicts));
  await spreadThroughInheritance(verdicts, catalog);
  return { verdicts, problems, unusableViews: await hideUnsafeViews(verdicts, trusted, catalog) };
}

function withholdUnshown(
  entry: CatalogEntry,
  shown: ReadonlyMap<number, ReadonlySet<string>>,
  role: string,
  verdicts: Verdicts,
  catalog: Catalog,
): void {
  const reason = `roles.${role}.show does not have it`;
  // A partition is part of its table, and is shown with it.
  const holders = [entry, ...(entry.isPartition ? ancestorsOf(entry, catalog) : [])];
  const lists = holders.flatMap(({ oid }) => shown.get(oid) ?? []);
  if (lists.length === 0) {
    Object.assign(verdicts.of(entry.oid), { hidden: reason, merelyUnshown: true });
    return;
  }
  for (const column of entry.columnNames) {
    if (!lists.some((list) => list.has(column))) verdicts.of(entry.oid).hiddenColumns.set(column, reason);
  }
}

function hideDerivedColumns({ oid, generatedColumns }: CatalogEntry, verdicts: Verdicts): void {
  const verdict = verdicts.get(oid);
  if (!verdict) return;
  for (const { name, from } of generatedColumns) {
    const source = from.find((column) => verdict.hiddenColumns.has(column) || verdict.masks.has(column));
    if (source !== undefined && !verdict.masks.has(name)) {
      verdict.hiddenColumns.set(name, `it is computed from ${source}, which is withheld`);
    }
  }
}
