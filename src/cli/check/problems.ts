import type pg from 'pg';
import type { Catalog, CatalogEntry } from '../../catalog/catalog.js';
import { readSessionState } from '../../catalog/change.js';
import { readCatalog } from '../../catalog/read-catalog.js';
import type { Config } from '../../config/config.js';
import type { ConfigProblem } from '../../config/problems.js';
import { pgSession } from '../../db/pg-session.js';
import { NameError, qualifiedName } from '../../policy/pattern.js';
import { applyPolicy, databaseProblems, entriesFor, roleProblems } from '../../policy/policy.js';
import { type CompiledRules, compileRules } from '../../policy/rules.js';
import type { RuleExpression } from '../../policy/verdict.js';
import { printSql } from '../../sql/print.js';
import { checkAskSettings } from './ask-settings.js';
import { tablesReadBy } from './expressions.js';
import { type Privilege, readPrivileges } from './privileges.js';
import { Report, typeCheck } from './report.js';

export interface CheckedRole extends CompiledRules {
  readonly role: string;
  readonly privileges: ReadonlyMap<number, Privilege>;
}

export interface Inspection {
  readonly problems: ConfigProblem[];
  readonly catalog: Catalog;
  /** The entries under `roles` that hold in this database. */
  readonly roles: readonly CheckedRole[];
}

export async function findProblems(client: pg.Client, config: Config): Promise<ConfigProblem[]> {
  return (await inspectConfig(client, config)).problems;
}

/** Checks a config against the client's database. */
export async function inspectConfig(client: pg.Client, config: Config): Promise<Inspection> {
  const session = pgSession(client);
  const { identity } = await readSessionState(session);
  const catalog = await readCatalog(session);
  const report = new Report();

  const roles: CheckedRole[] = [];
  for (const [role, rules] of entriesFor(identity.database, config, catalog)) {
    const checked = {
      role,
      ...(await compileRules(role, rules, catalog)),
      privileges: await readPrivileges(client, role),
    };
    report.problems.push(
      ...roleProblems(role, catalog),
      ...databaseProblems(role, rules, catalog),
      ...checked.problems,
    );
    await checkExpressions(client, checked, catalog, report);
    roles.push(checked);
  }

  const granted = await applyPolicy(catalog, { ...config, roles: {}, unlisted_roles: 'allow' }, identity);
  await checkAskSettings(config, { client, catalog, access: { ...granted, identity, dataVersion: null } }, report);
  return { problems: report.problems, catalog, roles };
}

async function checkExpressions(client: pg.Client, checked: CheckedRole, catalog: Catalog, report: Report) {
  for (const table of catalog.entries.values()) {
    const verdict = checked.verdicts.get(table.oid);
    if (!verdict) continue;
    const check = (expression: RuleExpression, sql: string) =>
      report.check(expression.path, async () => {
        await typeCheck(client, sql);
        checkReadable(expression, table, checked, catalog);
      });

    const from = `FROM ${qualifiedName(table)}`;
    // In WHERE, Postgres also refuses aggregates and window functions, which cannot serve as a mask.
    for (const mask of verdict.masks.values()) await check(mask, `SELECT ${from} WHERE ${printSql(mask.node)} IS NULL`);
    for (const filter of verdict.filters) await check(filter, `SELECT ${from} WHERE ${printSql(filter.node)}`);
  }
}

/** A mask or filter runs with the role's own privileges. */
function checkReadable(
  { node }: RuleExpression,
  table: CatalogEntry,
  { role, privileges }: CheckedRole,
  catalog: Catalog,
) {
  const unreadable = tablesReadBy(node, catalog).find(({ oid }) => !privileges.has(oid));
  if (unreadable && privileges.has(table.oid)) {
    throw new NameError(
      `reads ${qualifiedName(unreadable)}, on which role "${role}" lacks SELECT; grant it, and hide it here`,
    );
  }
}
