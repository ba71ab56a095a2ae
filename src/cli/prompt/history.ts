import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';
import type { Conversation } from './prompt.js';

/** Earlier lines, newest first. A file that cannot be read or written costs only the history. */
export function savedHistory(): Conversation['history'] {
  const file = path.join(envPaths('askgate', { suffix: '' }).log, 'history');
  const attempt = <Result>(action: () => Result) => {
    try {
      return action();
    } catch {
      return undefined;
    }
  };
  return {
    lines: attempt(() => readFileSync(file, 'utf8').split('\n')) ?? [],
    save: (lines) =>
      attempt(() => {
        mkdirSync(path.dirname(file), { recursive: true });
        writeFileSync(file, lines.join('\n'), { mode: 0o600 });
      }),
  };
}
