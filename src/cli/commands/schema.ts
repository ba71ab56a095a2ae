import pg from 'pg';
import { describeSchema } from '../../ask/describe-schema.js';
import type { Catalog, CatalogEntry } from '../../catalog/catalog.js';
import { readSessionState } from '../../catalog/change.js';
import { readCatalog } from '../../catalog/read-catalog.js';
import { loadConfig } from '../../config/load.js';
import { pgSession } from '../../db/pg-session.js';
import { knownOutline } from '../../link/annotate.js';
import { qualifiedName } from '../../policy/pattern.js';
import { applyPolicy } from '../../policy/policy.js';
import type { Verdict, Verdicts } from '../../policy/verdict.js';
import { quoteName } from '../../sql/print.js';
import { withClient } from '../connect.js';
import { printable } from '../terminal.js';

const UNREADABLE = {
  'no usage': 'the role has no USAGE grant on its schema',
  'no select': 'the role has no SELECT grant on it',
  'not populated': 'it is not populated',
};

// The search_path that the role would log in with, or the server's own. The most specific setting wins.
const ROLE_SEARCH_PATH_SQL = `
SELECT pg_catalog.set_config('search_path', coalesce((
  SELECT pg_catalog.substr(setting, 13) FROM pg_catalog.pg_db_role_setting, pg_catalog.unnest(setconfig) setting
  WHERE setting LIKE 'search_path=%'
    AND setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = current_user))
    AND setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database()))
  ORDER BY setrole DESC, setdatabase DESC LIMIT 1), pg_catalog.current_setting('search_path')), false)`;

export async function schema(url: string, options: { config?: string; role?: string; why?: boolean }): Promise<void> {
  const { config } = loadConfig(options.config);
  const { catalog, identity } = await withClient(url, (client) => readAs(client, options.role));
  const policy = await applyPolicy(catalog, config, identity);
  const access = { ...policy, identity, dataVersion: null };

  const outline = await knownOutline(access, config);
  const askable = new Set(outline.map(({ relation }) => relation.oid));
  if (askable.size === 0) console.error(`Role "${printable(identity.role)}" sees no table.`);
  else console.log(printable(describeSchema(outline).trimEnd()));
  if (!options.why) return;

  const omissions = omissionsOf(catalog, policy.verdicts, askable);
  console.log(printable(omissions.length > 0 ? `\nLeft out:\n  ${omissions.join('\n  ')}` : '\nNothing is left out.'));
}

/** With a role, reads as though that role had logged in, so the rules of the real login do not apply. */
async function readAs(client: pg.Client, role: string | undefined) {
  if (role !== undefined) {
    await client.query(`SET ROLE ${pg.escapeIdentifier(role)}`).catch((cause: Error) => {
      throw new Error(`${cause.message}; --role takes a role that the login is a member of`, { cause });
    });
    await client.query(ROLE_SEARCH_PATH_SQL);
  }
  const { identity } = await readSessionState(pgSession(client));
  const catalog = await readCatalog(pgSession(client));
  if (role === undefined) return { catalog, identity };
  const roles = { ...catalog.roles, ofLogin: catalog.roles.ofCurrent, loginIsSuperuser: false };
  return { catalog: { ...catalog, roles }, identity: { ...identity, loginRole: role } };
}

function omissionsOf(catalog: Catalog, verdicts: Verdicts, askable: ReadonlySet<number>): string[] {
  const granted = new Map(catalog.relations.map(({ oid, columns }) => [oid, columns.map(({ name }) => name)]));
  return [...catalog.entries.values()]
    .filter(({ isPartition }) => !isPartition)
    .flatMap((entry) => {
      const verdict = verdicts.get(entry.oid);
      const reason = entry.unreadable ? UNREADABLE[entry.unreadable] : verdict?.hidden;
      if (reason) return `${qualifiedName(entry)}: ${reason}`;

      const columns = granted.get(entry.oid) ?? [];
      const hasVisibleColumn = columns.some((column) => !verdict?.hiddenColumns.has(column));
      if (hasVisibleColumn && !askable.has(entry.oid)) {
        return `${qualifiedName(entry)}: its entry under tables skips it, or has a filter that the role cannot apply`;
      }
      return omittedParts(entry, columns, verdict);
    });
}

function omittedParts(entry: CatalogEntry, granted: readonly string[], verdict: Verdict | undefined): string[] {
  const table = qualifiedName(entry);
  const columns = entry.columnNames.flatMap((column) => {
    const mask = verdict?.masks.get(column);
    const byRule =
      verdict?.hiddenColumns.get(column) ?? (mask && `${mask.path.slice(0, 3).join('.')} shows it as ${mask.sql}`);
    const reason = granted.includes(column) ? byRule : UNREADABLE['no select'];
    return reason ? `${table}.${quoteName(column)}: ${reason}` : [];
  });
  const rows = (verdict?.filters ?? []).map(
    ({ path, sql }) => `${path.slice(0, 3).join('.')} keeps only those where ${sql}`,
  );
  if (verdict?.withoutChildren) rows.push(`those of child tables, as ${verdict.withoutChildren}`);
  return [...columns, ...rows.map((reason) => `${table}, rows: ${reason}`)];
}
