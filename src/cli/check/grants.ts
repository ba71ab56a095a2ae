import type { Catalog, CatalogEntry } from '../../catalog/catalog.js';
import { qualifiedName } from '../../policy/pattern.js';
import type { Verdict } from '../../policy/verdict.js';
import { quoteName } from '../../sql/print.js';
import { columnsReadBy, tablesReadBy } from './expressions.js';
import type { Privilege } from './privileges.js';
import type { CheckedRole } from './problems.js';

/** A script that narrows a role's SELECT privileges to what its rules allow. It never widens one. */
export function grantScript({ role, verdicts, privileges }: CheckedRole, catalog: Catalog): string[] {
  const ruled = [...catalog.entries.values()].flatMap((table) => {
    const [verdict, privilege] = [verdicts.get(table.oid), privileges.get(table.oid)];
    return verdict && privilege ? { table, verdict, privilege } : [];
  });
  const needed = columnsThatRulesRead(ruled, catalog);
  const statements: string[] = [];
  const proxyOnly: string[] = [];

  for (const { table, verdict, privilege } of ruled) {
    const name = qualifiedName(table);
    const isHidden = (column: string) => verdict.hidden !== undefined || verdict.hiddenColumns.has(column);
    const kept = privilege.columns.filter((column) => !isHidden(column) || needed.get(table.oid)?.has(column));
    if (kept.length < privilege.columns.length) statements.push(...narrow(name, kept, privilege, quoteName(role)));

    proxyOnly.push(
      ...kept.filter(isHidden).map((column) => `hiding ${name}.${quoteName(column)}, which a mask or filter reads`),
    );
    if (verdict.hidden !== undefined) continue;
    proxyOnly.push(...[...verdict.masks.keys()].map((column) => `the mask on ${name}.${quoteName(column)}`));
    if (verdict.filters.length > 0) proxyOnly.push(`the row filter on ${name} (row-level security can replace it)`);
    if (verdict.withoutChildren) proxyOnly.push(`leaving the rows of child tables out of ${name}`);
  }
  return [
    comment(`Role ${quoteName(role)}`),
    ...statements,
    ...proxyOnly.map((rule) => comment(`Only askgate enforces ${rule}.`)),
  ];
}

/** Revoking from a table revokes from its columns too. */
function narrow(table: string, kept: readonly string[], { alsoThrough }: Privilege, role: string): string[] {
  const columns = kept.map((column) => quoteName(column)).join(', ');
  return [
    `REVOKE SELECT ON ${table} FROM ${role};`,
    ...(kept.length > 0 ? [`GRANT SELECT (${columns}) ON ${table} TO ${role};`] : []),
    ...alsoThrough.map((route) => comment(`Not enough: ${role} also reads ${table} through ${route}.`)),
  ];
}

/** By oid. Masks and filters run as the role, so it must keep these. */
function columnsThatRulesRead(ruled: readonly { table: CatalogEntry; verdict: Verdict }[], catalog: Catalog) {
  const needed = new Map<number, Set<string>>();
  for (const { table, verdict } of ruled.filter(({ verdict }) => verdict.hidden === undefined)) {
    for (const { node } of [...verdict.masks.values(), ...verdict.filters]) {
      for (const source of [table, ...tablesReadBy(node, catalog)]) {
        const columns = columnsReadBy(node, source);
        // Even counting a table's rows takes the privilege on one of its columns.
        const atLeastOne = columns.length > 0 || source === table ? columns : source.columnNames.slice(0, 1);
        needed.set(source.oid, new Set([...(needed.get(source.oid) ?? []), ...atLeastOne]));
      }
    }
  }
  return needed;
}

/** A name may hold a line break, which would end the comment. */
function comment(text: string): string {
  return `-- ${text.replace(/[\r\n]/g, ' ')}`;
}
