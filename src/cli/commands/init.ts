import { existsSync, writeFileSync } from 'node:fs';
import { pgSession } from '../../db/pg-session.js';
import { targetOf, withClient } from '../connect.js';
import { draftConfig } from '../init/draft.js';
import { surveyDatabase, type TableFindings } from '../init/survey.js';
import { counted } from '../terminal.js';

export async function init(url: string, { config: file }: { config: string }): Promise<void> {
  if (existsSync(file)) throw new Error(`file "${file}" already exists; move it, or name another with --config`);
  const { upstream, login } = targetOf(url);
  const findings = await withClient(url, (client) => surveyDatabase(pgSession(client)));
  if (findings.length === 0) throw new Error(`role "${login.user}" can read no table in database "${login.database}"`);
  writeFileSync(file, draftConfig(upstream, findings), { flag: 'wx' });

  const total = (count: (table: TableFindings) => number) => findings.reduce((sum, table) => sum + count(table), 0);
  console.log(`Wrote ${file}, from ${counted(findings.length, 'table')}:
  ${counted(
    total(({ framework }) => (framework ? 1 : 0)),
    'framework table',
  )} skipped
  ${counted(
    total(({ filter }) => (filter ? 1 : 0)),
    'filter',
  )} for soft-deleted rows
  ${counted(
    total(({ joins }) => joins.length),
    'join',
  )} with no declared key
  ${counted(
    total(({ codes }) => codes.length),
    'integer column',
  )} for you to label
  ${counted(
    total(({ secrets }) => secrets.length),
    'likely secret',
  )} for you to hide`);
}
