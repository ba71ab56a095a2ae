import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { serialize } from 'pg-protocol';
import type { Server } from './server.js';
import { newQuestion } from './traffic.js';

/** Makes a generation stop `delayMs` after it has begun, and resolves to the moment at which that was due. */
type Interruption = (client: pg.Client, delayMs: number) => Promise<number>;

export const TRIALS = 20;
/** Spread over a pass of the model, which cannot be stopped midway. */
const MAX_DELAY_MS = 60;
const PATIENCE_MS = 3000;

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

function sendCancel(client: pg.Client): void {
  const { processID, secretKey } = client as unknown as { processID: number; secretKey: number };
  connect(client.port, client.host).resume().write(serialize.cancel(processID, secretKey));
}

/** For each way, the milliseconds until the model's process had given the generation up. */
export async function timeStopping(server: Server, open: () => Promise<pg.Client>): Promise<Map<string, number[]>> {
  const next = (event: string) => once(server, event, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const untilGenerating: number[] = [];

  async function beginGeneration(client: pg.Client): Promise<number> {
    const asked = performance.now();
    client.query(newQuestion().text).catch(() => {});
    await next('generating');
    untilGenerating.push(performance.now() - asked);
    return asked;
  }

  const byClient = (act: (client: pg.Client) => void): Interruption => {
    return async (client, delayMs) => {
      await beginGeneration(client);
      await sleep(delayMs);
      act(client);
      return performance.now();
    };
  };
  const ways: Record<string, Interruption> = {
    'Cancel request': byClient(sendCancel),
    Disconnect: byClient((client) => client.connection.stream.destroy()),
    async statement_timeout(client, delayMs) {
      const timeoutMs = Math.ceil(median(untilGenerating) + delayMs);
      await client.query(`SET statement_timeout = ${timeoutMs}`);
      return (await beginGeneration(client)) + timeoutMs;
    },
  };

  const times = new Map<string, number[]>();
  for (const [name, interrupt] of Object.entries(ways)) {
    times.set(name, []);
    for (let trial = 1; trial <= TRIALS; trial++) {
      const client = await open();
      const stopped = next('stopped').then(() => performance.now());
      // A trial is missing from the count if its generation never began or ran to its end.
      await Promise.all([interrupt(client, (MAX_DELAY_MS * trial) / TRIALS), stopped]).then(
        ([due, at]) => times.get(name)!.push(at - due),
        () => {},
      );
      await client.end();
    }
  }
  return times;
}
