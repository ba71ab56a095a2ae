import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { ListenOptions } from 'node:net';
import type { Registry } from 'prom-client';

export interface EndpointOptions {
  readonly listen: ListenOptions;
  readonly registry: Registry;
  /** Why the proxy should get no new clients, or null if it should. */
  readonly problem: () => Promise<string | null>;
}

/** Serves /metrics and /health. */
export async function startEndpoint({ listen, registry, problem }: EndpointOptions): Promise<Server> {
  const reply = async (path: string | undefined) => {
    if (path === '/metrics') return { status: 200, type: registry.contentType, body: await registry.metrics() };
    if (path !== '/health') return { status: 404, body: 'the paths here are /metrics and /health\n' };
    const found = await problem();
    return found === null ? { status: 200, body: 'ok\n' } : { status: 503, body: `${found}\n` };
  };

  const server = createServer((request, response) => {
    reply(request.url?.split('?')[0]).then(
      ({ status, type = 'text/plain; charset=utf-8', body }) =>
        response.writeHead(status, { 'Content-Type': type }).end(body),
      () => response.writeHead(500).end(),
    );
  });
  try {
    await once(server.listen(listen), 'listening');
  } catch (cause) {
    throw new Error(`could not serve metrics: ${(cause as Error).message}`, { cause });
  }
  return server;
}
