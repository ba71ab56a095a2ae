import type { Upstream } from '../config/address.js';
import { eventOf } from './login/sockets.js';
import { connectUpstream } from './login/upstream.js';

interface Target {
  readonly upstream: Upstream;
  /** Stops askgate's own work, and returns whether the server has work to cancel too. */
  cancel(): boolean;
}

/** Takes CancelRequests to their sessions. While the model works the backend is idle, and would ignore one. */
export class CancelRouter {
  private readonly targets = new Map<string, Target>();

  /** Call the result when the session ends. */
  register(key: Buffer, target: Target): () => void {
    const id = key.toString('hex');
    this.targets.set(id, target);
    return () => this.targets.delete(id);
  }

  /**
   * Resolves only when the server has acted. Clients wait for that, so that a cancel cannot hit their next statement.
   * An unknown key may be that of another replica's session, so it goes to `upstream`.
   */
  async route(
    { key, packet }: { key: Buffer; packet: Buffer },
    upstream: Upstream,
    signal: AbortSignal,
  ): Promise<void> {
    const target = this.targets.get(key.toString('hex'));
    if (target && !target.cancel()) return;
    const server = await connectUpstream(target?.upstream ?? upstream, signal);
    signal.addEventListener('abort', () => server.destroy());
    server.resume().write(packet);
    // The server may close with a reset.
    await eventOf(server, 'close').catch(() => {});
  }
}
