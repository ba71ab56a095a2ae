import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { type Config, parseConfig } from './config.js';
import { HUB_GGUF_PREFIX } from './generator.js';
import { ConfigError, type ConfigPath, type ConfigProblem } from './problems.js';

export const DEFAULT_CONFIG_FILE = 'askgate.yaml';
const STANDARD_OUTPUT = '-';

export interface LoadedConfig {
  readonly config: Config;
  /** Null when no file was named and the current folder has none. */
  readonly file: string | null;
  readonly text: string;
  /** Adds the file and line of the setting that a problem is about. */
  locate(problem: ConfigProblem): ConfigProblem;
}

/** Reads the named file, or else askgate.yaml in the current folder if there is one. Throws a ConfigError. */
export function loadConfig(file?: string): LoadedConfig {
  if (file === undefined && !existsSync(DEFAULT_CONFIG_FILE)) {
    return { config: parseConfig({}), file: null, text: '', locate: (problem) => problem };
  }
  const path = file ?? DEFAULT_CONFIG_FILE;
  return parseConfigText(readConfigText(path), path);
}

export function readConfigText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new ConfigError([{ location: file, path: [], message: `could not be read: ${(error as Error).message}` }]);
  }
}

export function parseConfigText(text: string, file: string): LoadedConfig {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const lines = text.split('\n');
  const placeAt = (offset: number, problem: ConfigProblem): ConfigProblem => {
    const line = Math.max(1, lineCounter.linePos(offset).line);
    // It looks like a space, but neither YAML nor SQL takes it for one.
    const note = lines[line - 1]?.includes('\u00a0') ? ' (this line has a no-break space)' : '';
    return { ...problem, location: `${file}:${line}`, message: problem.message + note };
  };
  const locate = (problem: ConfigProblem) => placeAt(offsetOf(document, problem.path), problem);

  // Later syntax errors mostly follow from the first. A warning, such as an unresolved tag, changes what a value means.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new ConfigError([placeAt(fault.pos[0], { path: [], message: `not valid YAML: ${fault.message}` })]);

  // Zod drops this key without a word, and would drop a role's rules with it.
  visit(document, {
    Pair(_, { key }) {
      if (!isScalar(key) || key.value !== '__proto__') return;
      throw new ConfigError([placeAt(key.range?.[0] ?? 0, { path: [], message: '"__proto__" cannot be a key' })]);
    },
  });

  try {
    const config = withPathsFrom(dirname(resolve(file)), parseConfig(document.toJS() ?? {}));
    return { config, file, text, locate };
  } catch (error) {
    if (error instanceof ConfigError) throw new ConfigError(error.problems.map(locate));
    throw new ConfigError([{ location: file, path: [], message: (error as Error).message }]);
  }
}

/** Where the deepest part of a path that the file has begins. */
function offsetOf(document: Document, path: ConfigPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start) && start.range) offset = start.range[0];
  }
  return offset;
}

function withPathsFrom(folder: string, config: Config): Config {
  const { upstream, tls, model, gate, generator, audit } = config;
  const from = (path: string | undefined) => path && resolve(folder, path);
  // A hub name looks like a relative path, so only a folder that exists is taken for one.
  const isFolder = model !== undefined && (model.startsWith('.') || existsSync(resolve(folder, model)));
  return {
    ...config,
    upstream: upstream.sslrootcert === 'system' ? upstream : { ...upstream, sslrootcert: from(upstream.sslrootcert) },
    tls: tls && { cert: resolve(folder, tls.cert), key: resolve(folder, tls.key) },
    model: isFolder ? from(model) : model,
    gate: { ...gate, probe: from(gate.probe) },
    generator: generator.gguf?.startsWith(HUB_GGUF_PREFIX) ? generator : { ...generator, gguf: from(generator.gguf) },
    audit: { ...audit, file: audit.file === STANDARD_OUTPUT ? audit.file : from(audit.file) },
  };
}
