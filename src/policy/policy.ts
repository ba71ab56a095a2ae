import type { Catalog } from '../catalog/catalog.js';
import { mapInSlices } from '../catalog/slices.js';
import type { Config, RoleRules } from '../config/config.js';
import { didYouMean } from '../config/nearest.js';
import { type ConfigProblem, formatProblem } from '../config/problems.js';
import { PgError } from '../db/pg-error.js';
import type { Access, Identity, Limits } from './access.js';
import { compileRules, hasRules } from './rules.js';
import { trimRelations } from './trim.js';
import { Verdicts } from './verdict.js';

/** The cost lets through a scan of a few hundred million rows, and stops a cross join of two large tables. */
const DEFAULT_LIMITS = { cost: 10_000_000, rows: 100_000, timeoutMs: 30_000 };

const STRICTEST_FIRST = ['deny', 'guarded', 'passthrough'] as const;

export interface Policy extends Omit<Access, 'identity' | 'dataVersion'> {
  readonly verdicts: Verdicts;
}

/** Applies every entry under `roles` that holds for the catalog's roles. Rejects with 42501 if they are refused. */
export async function applyPolicy(catalog: Catalog, config: Config, identity: Identity): Promise<Policy> {
  const held = new Set([...catalog.roles.ofLogin, ...catalog.roles.ofCurrent]);
  const inDatabase = entriesFor(identity.database, config, catalog);
  const entries = inDatabase.filter(([role]) => held.has(role));

  if (entries.length === 0) {
    if (config.unlisted_roles === 'deny') throw unlisted(identity);
    // Any role without an entry could be the one that a mistyped entry was meant for.
    const typos = inDatabase.flatMap(([role]) => roleProblems(role, catalog));
    if (!catalog.roles.loginIsSuperuser) refuseIfBroken(typos, identity);
  }

  const verdicts = new Verdicts();
  for (const [role, rules] of entries) {
    const compiled = await compileRules(role, rules, catalog);
    refuseIfBroken([...databaseProblems(role, rules, catalog), ...compiled.problems], identity);
    await mapInSlices(compiled.verdicts, ([oid, verdict]) => verdicts.merge(oid, verdict));
    compiled.verdicts.onTrust.forEach((oid) => verdicts.onTrust.add(oid));
  }

  const allRules = entries.map(([, rules]) => rules);
  const { functions, operators, types, systemEntries } = catalog;
  return {
    verdicts,
    schema: {
      relations: await trimRelations(catalog, verdicts),
      hasRules: allRules.some(hasRules),
      definitions: { functions, operators, types, systemEntries },
    },
    limits: strictestLimits(allRules),
    plainSql: STRICTEST_FIRST.find((mode) => allRules.map(plainSqlOf).includes(mode)) ?? 'passthrough',
    verifiedOnly: allRules.some((rules) => rules.verified_only),
  };
}

/** An entry for a database that does not exist is kept, so that the typo refuses its role everywhere. */
export function entriesFor(database: string, config: Config, catalog: Catalog): [string, RoleRules][] {
  return Object.entries(config.roles).filter(
    ([, { database: named = database }]) => named === database || !catalog.databases.includes(named),
  );
}

export function roleProblems(role: string, { roles }: Catalog): ConfigProblem[] {
  if (roles.all.includes(role)) return [];
  return [{ path: ['roles', role], message: `role "${role}" does not exist`, suggestion: didYouMean(role, roles.all) }];
}

export function databaseProblems(role: string, { database }: RoleRules, { databases }: Catalog): ConfigProblem[] {
  if (database === undefined || databases.includes(database)) return [];
  const message = `database "${database}" does not exist`;
  return [{ path: ['roles', role, 'database'], message, suggestion: didYouMean(database, databases) }];
}

function plainSqlOf(rules: RoleRules): Access['plainSql'] {
  return rules.sql ?? (hasRules(rules) ? 'guarded' : 'passthrough');
}

function strictestLimits(allRules: readonly RoleRules[]): Limits {
  const lowest = (key: keyof RoleRules['limits']) => {
    const values = allRules.flatMap(({ limits }) => limits[key] ?? []);
    return values.length > 0 ? Math.min(...values) : null;
  };
  return {
    cost: lowest('cost') ?? DEFAULT_LIMITS.cost,
    rows: lowest('rows') ?? DEFAULT_LIMITS.rows,
    timeoutMs: lowest('timeout') ?? DEFAULT_LIMITS.timeoutMs,
    questionsPerMinute: lowest('questions_per_minute'),
  };
}

function unlisted({ loginRole }: Identity): PgError {
  return new PgError({
    code: '42501',
    message: `role "${loginRole}" is not listed in askgate's configuration`,
    hint: 'An administrator can add it under roles in askgate.yaml.',
  });
}

function refuseIfBroken([problem]: readonly ConfigProblem[], { loginRole }: Identity): void {
  if (!problem) return;
  const cause = formatProblem({ path: problem.path, message: problem.message });
  throw new PgError({
    code: '42501',
    message: `role "${loginRole}" is refused because a rule in askgate's configuration is broken: ${cause}`,
    hint: 'An administrator can list every such problem with "askgate check URL".',
  });
}
