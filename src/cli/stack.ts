import { createAsker } from '../ask/pipeline.js';
import type { Address } from '../config/address.js';
import type { Config } from '../config/config.js';
import { createAccessSource } from '../policy/access-source.js';
import { startProxy } from '../proxy/server.js';
import { type Monitoring, startMonitoring } from './monitoring.js';
import { startModels } from './start-model.js';

export interface Stack {
  readonly address: Address;
  readonly metricsAddress?: Address;
  /** Lets running statements finish, then stops everything. */
  close(): Promise<void>;
}

/** Starts model, policy, pipeline and proxy. It listens only once it can answer, and leaves nothing if it fails. */
export async function startStack(config: () => Config): Promise<Stack> {
  const { engine, generator, close } = await startModels(config());
  let monitoring: Monitoring | undefined;
  const release = () => {
    monitoring?.close();
    return close();
  };
  try {
    monitoring = await startMonitoring(config, engine.manifest.scoreDeciles);
    const { observer, setState } = monitoring;
    const access = createAccessSource(config);
    const asker = createAsker({ config, engine, generator, access, observer });
    const proxy = await startProxy({ config, asker, access, observer });
    setState('serving');
    return {
      address: proxy.address,
      metricsAddress: monitoring.address,
      close() {
        setState('draining');
        return proxy.close().finally(release);
      },
    };
  } catch (error) {
    await release();
    throw error;
  }
}
