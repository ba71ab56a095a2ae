import { createServer } from 'node:net';
import { type Address, formatAddress, isLocal } from '../config/address.js';
import { log } from '../observe/log.js';
import { CancelRouter } from './cancel.js';
import { Connection } from './connection.js';
import { shuttingDown } from './errors.js';
import { DEFAULT_LIMITS, type ProxyLimits } from './limits.js';
import { listen } from './listen.js';
import { followCredentials } from './login/client-tls.js';
import { setupWarning } from './login/setup-check.js';
import { LINGER_MS } from './relay/write.js';
import type { Services } from './statements/context.js';

export interface ProxyOptions extends Services {
  readonly limits?: Partial<ProxyLimits>;
}

export interface RunningProxy {
  readonly address: Address;
  /** Takes no new connections, lets open transactions finish for `limits.drainMs`, then closes the rest. */
  close(): Promise<void>;
}

/** Connections over the limit get an error. Past this many more, they are not even read. */
const SPARE_CONNECTIONS = 256;

/** Rejects with an error that is fit to print if the proxy cannot listen safely. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const config = options.config();
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const credentials = followCredentials(options.config);
  const requiresTls = !isLocal(config.listen);
  if (requiresTls && !credentials()) {
    throw new Error(
      `cannot listen on ${formatAddress(config.listen)} without TLS, as logins would cross the network unprotected; ` +
        'set tls: { cert, key } in askgate.yaml, or listen on 127.0.0.1',
    );
  }
  const warning = await setupWarning(config, credentials());

  const listener = { services: options, limits, credentials, requiresTls, cancels: new CancelRouter() };
  const connections = new Set<Connection>();
  const server = createServer((socket) => {
    const connection = new Connection(socket, listener);
    connections.add(connection);
    socket.once('close', () => connections.delete(connection));
    void connection.serve({ isOverLimit: connections.size > limits.connections });
  });
  server.maxConnections = limits.connections + SPARE_CONNECTIONS;
  const address = await listen(server, config.listen);
  server.on('error', (error) => log.error({ err: error }, 'could not accept a connection'));
  if (warning) log.warn(warning);

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    const deadline = setTimeout(() => connections.forEach((late) => late.close(shuttingDown())), limits.drainMs);
    // A client that has stopped reading never takes its last message.
    const cutOff = setTimeout(() => connections.forEach(({ socket }) => socket.destroy()), limits.drainMs + LINGER_MS);
    connections.forEach((connection) => connection.drain());
    await closed;
    [deadline, cutOff].forEach(clearTimeout);
  }

  return { address, close };
}
