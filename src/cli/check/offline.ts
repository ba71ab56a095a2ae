import { existsSync } from 'node:fs';
import type { Config } from '../../config/config.js';
import type { ConfigProblem } from '../../config/problems.js';
import { COLUMN, splitName, TABLE, TABLE_OR_COLUMN } from '../../policy/pattern.js';
import { parseExpression, parseSelect } from '../../sql/parse.js';
import { Report } from './report.js';

/** What can be found wrong without a database: the form of names, and the syntax of SQL. */
export async function findSyntaxProblems(config: Config): Promise<ConfigProblem[]> {
  const report = new Report();
  for (const [role, rules] of Object.entries(config.roles)) {
    for (const key of ['show', 'hide', 'trust_views'] as const) {
      for (const [index, name] of (rules[key] ?? []).entries()) {
        await report.check(['roles', role, key, index], () =>
          splitName(name, key === 'trust_views' ? TABLE : TABLE_OR_COLUMN),
        );
      }
    }
    for (const key of ['mask', 'rows'] as const) {
      for (const [name, sql] of Object.entries(rules[key])) {
        await report.check(['roles', role, key, name], () => splitName(name, key === 'mask' ? COLUMN : TABLE));
        await report.check(['roles', role, key, name], () => parseExpression(sql));
      }
    }
  }
  for (const [name, { filter, joins }] of Object.entries(config.tables)) {
    await report.check(['tables', name], () => splitName(name, TABLE));
    if (filter) await report.check(['tables', name, 'filter'], () => parseExpression(filter));
    for (const [column, target] of Object.entries(joins)) {
      await report.check(['tables', name, 'joins', column], () => splitName(target, COLUMN));
    }
  }
  for (const [index, { sql }] of config.verified.entries()) {
    await report.check(['verified', index, 'sql'], () => parseSelect(sql));
  }
  return report.problems;
}

export function findMissingFiles({ tls, upstream, gate }: Config): ConfigProblem[] {
  const files = [
    { path: ['tls', 'cert'], file: tls?.cert },
    { path: ['tls', 'key'], file: tls?.key },
    { path: ['upstream'], file: upstream.sslrootcert === 'system' ? undefined : upstream.sslrootcert },
    { path: ['gate', 'probe'], file: gate.probe },
  ];
  return files.flatMap(({ path, file }) =>
    file && !existsSync(file) ? { path, message: `"${file}" does not exist` } : [],
  );
}
