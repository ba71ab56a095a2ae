import { unwatchFile, watchFile } from 'node:fs';
import { type Config, hasSameRoleRules } from './config.js';
import { looksCutShort } from './cut-short.js';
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

  function reload(confirmed: boolean): void {
    if (file === null) return;
    try {
      const text = readConfigText(file);
      if (text === inForce.text && !confirmed) return;
      const next = parseConfigText(text, file);
      // A signal can follow a copy that failed, or come from elsewhere in the middle of one, so it lifts no rule.
      const isVouchedFor = confirmed && text.trim() !== '' && hasSameRoleRules(next.config, inForce.config);
      if (!isVouchedFor && looksCutShort(text, inForce.text)) throw cutShort(file);
      inForce = next;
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

function cutShort(file: string): ConfigError {
  const message =
    'may be half written, as it ends before the config in force does; if it is whole, end it with a line of three dots (...)';
  return new ConfigError([{ location: file, path: [], message }]);
}
