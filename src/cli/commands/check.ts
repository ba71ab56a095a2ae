import type { Config } from '../../config/config.js';
import { DEFAULT_CONFIG_FILE, loadConfig } from '../../config/load.js';
import { ConfigError } from '../../config/problems.js';
import { qualifiedName } from '../../policy/pattern.js';
import { hasRules } from '../../policy/rules.js';
import { grantScript } from '../check/grants.js';
import { findMissingFiles, findSyntaxProblems } from '../check/offline.js';
import { type Inspection, inspectConfig } from '../check/problems.js';
import { withClient } from '../connect.js';
import { printable } from '../terminal.js';

export async function check(url: string | undefined, options: { config?: string; grants?: boolean }): Promise<void> {
  if (options.grants && url === undefined) throw new Error('--grants needs the URL of a database');
  const { config, file, locate } = loadConfig(options.config ?? DEFAULT_CONFIG_FILE);
  const inspection = url === undefined ? undefined : await withClient(url, (client) => inspectConfig(client, config));

  const problems = [...findMissingFiles(config), ...(inspection?.problems ?? (await findSyntaxProblems(config)))];
  if (problems.length > 0) throw new ConfigError(problems.map(locate));

  // With --grants, standard output is a script for psql.
  const say = (line: string) => (options.grants ? console.error : console.log)(printable(line));
  [...openRoles(config), ...(inspection ? unusableViews(inspection) : [])].forEach(say);
  say(
    inspection
      ? `${file} is valid for this database.`
      : `${file} is valid. Give a URL to check its names against a database.`,
  );

  if (!options.grants || !inspection) return;
  const script = inspection.roles.flatMap((role) => grantScript(role, inspection.catalog));
  console.log(['BEGIN;', ...script, 'COMMIT;'].join('\n'));
}

function openRoles({ roles }: Config): string[] {
  return Object.entries(roles)
    .filter(([, rules]) => hasRules(rules) && rules.sql === 'passthrough')
    .map(
      ([role]) => `Role "${role}" has sql: passthrough, so its rules bind only ASK, and a typed SELECT sidesteps them.`,
    );
}

function unusableViews({ roles }: Inspection): string[] {
  return roles.flatMap(({ role, unusableViews, verdicts }) =>
    unusableViews.map(
      (view) => `Role "${role}" cannot use view ${qualifiedName(view)}: ${verdicts.get(view.oid)?.hidden}.`,
    ),
  );
}
