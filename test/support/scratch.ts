import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const root = mkdtempSync(path.join(tmpdir(), 'askgate-test-'));
process.once('exit', () => rmSync(root, { recursive: true, force: true }));

/** A folder with these files, by relative path. It goes when the test process ends. */
export function scratchFolder(files: Readonly<Record<string, string | Uint8Array>> = {}): string {
  const folder = mkdtempSync(path.join(root, 'folder-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function scratchFile(name: string, content: string | Uint8Array): string {
  return path.join(scratchFolder({ [name]: content }), name);
}
