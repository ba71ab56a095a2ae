import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** A UTF-8 file's text, unpacked if its name ends in .gz. */
export function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    return new TextDecoder('utf-8', { fatal: true }).decode(/\.gz$/i.test(file) ? gunzipSync(bytes) : bytes);
  } catch (cause) {
    throw new Error(`could not read "${file}" as UTF-8 text: ${(cause as Error).message}`, { cause });
  }
}
