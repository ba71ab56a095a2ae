import { chmodSync, chownSync, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { parseConfigText, readConfigText } from '../config/load.js';
import type { ConfigPath } from '../config/problems.js';
import { setYaml } from './set-yaml.js';

export interface Change {
  readonly path: ConfigPath;
  readonly value: unknown;
}

/** Changes a config file, or creates it. A running proxy never sees it broken or half written. */
export function editConfig(file: string, changes: readonly Change[]): void {
  const before = existsSync(file) ? readConfigText(file) : '';
  const after = changes.reduce((text, { path, value }) => setYaml(text, path, value), before);
  parseConfigText(after, file);
  if (existsSync(file)) replaceFile(realpathSync(file), after);
  else writeFileSync(file, after);
}

function replaceFile(file: string, text: string): void {
  const { mode, uid, gid } = statSync(file);
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode });
    chmodSync(draft, mode);
    if (process.getuid?.() === 0) chownSync(draft, uid, gid);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
