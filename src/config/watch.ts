import { createHash } from 'node:crypto';
import { unwatchFile, watchFile } from 'node:fs';
import type { Config } from './config.js';
import { type LoadedConfig, parseConfigText, readConfigText } from './load.js';
import { ConfigError } from './problems.js';

export interface ConfigWatcher {
  /** The last good config. */
  current(): Config;
  close(): void;
}

export interface WatchHandlers {
  onReload(config: Config): void;
  /** The file was not taken, and the last good config stays in force. */
  onError(error: Error): void;
}

// Polling, unlike fs.watch, follows a file that is replaced or a symbolic link that is swapped, on any file system.
const POLL_MS = 100;
const QUIET_MS = 250;

/** Reloads the config when its file has changed and stayed still, and on SIGHUP. */
export function watchConfig(loaded: LoadedConfig, { onReload, onError }: WatchHandlers): ConfigWatcher {
  const { file } = loaded;
  let inForce = loaded;
  const takenBefore = new Set([hashOf(loaded.text)]);

  function reload(confirmed: boolean): void {
    if (file === null) return;
    try {
      const text = readConfigText(file);
      if (text === inForce.text && !confirmed) return;
      const next = parseConfigText(text, file);
      // A signal says that the writer has finished, but an empty file or half a line is an accident even then.
      const isVouchedFor = takenBefore.has(hashOf(text)) || (confirmed && text.endsWith('\n') && text.trim() !== '');
      if (!isVouchedFor && looksCutShort(text, inForce.text)) throw cutShort(file);
      inForce = next;
      takenBefore.add(hashOf(text));
      onReload(next.config);
    } catch (error) {
      onError(error as Error);
    }
  }

  // The timer's first run catches a change made since the file was loaded.
  const quiet = setTimeout(() => reload(false), QUIET_MS).unref();
  const onChange = () => quiet.refresh();
  const onSignal = () => reload(true);
  if (file !== null) watchFile(file, { interval: POLL_MS, persistent: false }, onChange);
  process.on('SIGHUP', onSignal);

  return {
    current: () => inForce.config,
    close() {
      clearTimeout(quiet);
      if (file !== null) unwatchFile(file, onChange);
      process.off('SIGHUP', onSignal);
    },
  };
}

/**
 * A file whose writer stopped early is often valid YAML with fewer rules. It shows in the ending: the file stops at a
 * place where the old one went on. YAML's end marker, `...`, says that it is whole.
 */
export function looksCutShort(text: string, previous: string): boolean {
  const [lines, oldLines] = [settingLines(text), settingLines(previous)];
  const [last, oldLast] = [lines.at(-1), oldLines.at(-1)];
  if (oldLast === undefined || last === '...') return false;
  if (last === undefined) return true;

  const endsMidLine = !text.endsWith('\n');
  const isOldLine = (old: string) => old === last || (endsMidLine && old.startsWith(last));
  const isOldStart = lines.length < oldLines.length && lines.every((line, index) => line === oldLines[index]);
  return isOldStart || (oldLines.some(isOldLine) && !lines.includes(oldLast));
}

function settingLines(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trimEnd());
  return lines.filter((line) => !/^\s*(#|$)/.test(line));
}

function cutShort(file: string): ConfigError {
  const message =
    'ends before the config in force does, so it may be half written; ' +
    'if it is whole, end it with a line of three dots (...) or send SIGHUP';
  return new ConfigError([{ location: file, path: [], message }]);
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}
