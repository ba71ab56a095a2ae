import { once } from 'node:events';
import { connect } from 'node:net';
import { type Address, formatAddress } from '../config/address.js';
import type { Config } from '../config/config.js';
import { createAuditLog } from '../observe/audit.js';
import type { Observer } from '../observe/observer.js';
import { redactSql } from './redact-sql.js';

export interface Monitoring {
  readonly observer: Observer;
  /** Where /metrics and /health are served, if they are. */
  readonly address?: Address;
  setState(state: 'serving' | 'draining'): void;
  close(): void;
}

const UPSTREAM_TIMEOUT_MS = 2000;

/** The audit log, and the metrics and health check if the config asks for them. */
export async function startMonitoring(config: () => Config, scoreDeciles: readonly number[]): Promise<Monitoring> {
  const audit = createAuditLog({ settings: () => config().audit, redactSql });
  const { listen } = config().metrics;
  if (!listen) return { observer: { ...audit, connection: () => () => {} }, setState() {}, close() {} };

  const { createMetrics } = await import('../observe/metrics.js');
  const { startEndpoint } = await import('../observe/endpoint.js');
  const metrics = createMetrics(scoreDeciles);
  let state = 'starting';
  const problem = async () => (state === 'serving' ? upstreamProblem(config().upstream.address) : state);
  const server = await startEndpoint({ listen, registry: metrics.registry, problem });
  const bound = server.address();

  return {
    observer: {
      question: (record) => [audit, metrics].forEach((sink) => sink.question(record)),
      denial: (record) => [audit, metrics].forEach((sink) => sink.denial(record)),
      connection: metrics.connection,
    },
    address: bound && typeof bound === 'object' ? { host: bound.address, port: bound.port } : listen,
    setState: (next) => (state = next),
    close: () => server.close().closeAllConnections(),
  };
}

/** askgate has no login of its own, so a connection is as far as it can go. */
async function upstreamProblem(address: Address): Promise<string | null> {
  const socket = connect(address);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(UPSTREAM_TIMEOUT_MS) });
    return null;
  } catch {
    return `could not reach Postgres at ${formatAddress(address)}`;
  } finally {
    socket.destroy();
  }
}
