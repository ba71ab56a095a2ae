import { isDeepStrictEqual } from 'node:util';
import { formatAddress, parseAddress, parseUpstream } from '../../config/address.js';
import { type Config, PROXY_PORT } from '../../config/config.js';
import { loadConfig } from '../../config/load.js';
import { watchConfig } from '../../config/watch.js';
import { log } from '../../observe/log.js';
import { psqlLine } from '../psql-line.js';
import { type Stack, startStack } from '../stack.js';
import { stopSignal } from '../stop-signal.js';

interface ServeOptions {
  readonly config?: string;
  readonly upstream?: string;
  readonly listen?: string;
}

const READ_AT_START: Readonly<Record<string, (config: Config) => unknown>> = {
  listen: ({ listen }) => listen,
  model: ({ model }) => model,
  'gate.probe': ({ gate }) => gate.probe,
  generator: ({ generator }) => generator,
  'metrics.listen': ({ metrics }) => metrics.listen,
};

export async function serve(options: ServeOptions): Promise<void> {
  const overrides = overridesOf(options);
  const loaded = loadConfig(options.config);
  const atStart = { ...loaded.config, ...overrides };
  let config = atStart;

  const onReload = (reloaded: Config) => {
    config = { ...reloaded, ...overrides };
    log.info({ file: loaded.file }, 'reloaded the configuration');
    for (const [key, valueOf] of Object.entries(READ_AT_START)) {
      if (!isDeepStrictEqual(valueOf(config), valueOf(atStart))) log.warn(`a change to ${key} needs a restart`);
    }
  };
  const onError = (error: Error) => log.error(`kept the last good configuration: ${error.message}`);
  const watcher = watchConfig(loaded, { onReload, onError });

  try {
    const stack = await startStack(() => config);
    const stopped = stopSignal();
    announce(stack, config, options.upstream);
    log.info({ signal: await stopped }, 'stopping once running statements finish');
    await stack.close();
  } finally {
    watcher.close();
  }
}

function overridesOf({ upstream, listen }: ServeOptions): Partial<Config> {
  const parsed = <Value>(flag: string, parse: () => Value) => {
    try {
      return parse();
    } catch (cause) {
      throw new Error(`${flag}: ${(cause as Error).message}`, { cause });
    }
  };
  return {
    ...(upstream !== undefined && { upstream: parsed('--upstream', () => parseUpstream(upstream)) }),
    ...(listen !== undefined && { listen: parsed('--listen', () => parseAddress(listen, PROXY_PORT)) }),
  };
}

function announce({ address, metricsAddress }: Stack, { upstream }: Config, upstreamUrl?: string): void {
  const lines = [
    `askgate is listening on ${formatAddress(address)}, in front of Postgres at ${formatAddress(upstream.address)}.`,
    ...(metricsAddress ? [`/metrics and /health are on ${formatAddress(metricsAddress)}.`] : []),
    "Log in with your usual role and password, then type ASK 'your question';",
    `  ${psqlLine(address, upstreamUrl)}`,
  ];
  console.log(lines.join('\n'));
}
