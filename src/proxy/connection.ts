import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { log } from '../observe/log.js';
import type { Startup } from '../wire/opening.js';
import type { CancelRouter } from './cancel.js';
import { ClientSession } from './client-session.js';
import { asPgError, connectionClosed, shuttingDown } from './errors.js';
import type { ProxyLimits } from './limits.js';
import type { Credentials } from './login/client-tls.js';
import { loginTimedOut, tlsRequired, tooManyConnections } from './login/errors.js';
import { logIn } from './login/login.js';
import { type Peer, readRequest } from './login/opening.js';
import { passwordAnswers } from './login/password-answers.js';
import { relayedAnswers } from './login/relayed-answers.js';
import { prepareSocket } from './login/sockets.js';
import { connectUpstream } from './login/upstream.js';
import { hangUp } from './relay/write.js';
import type { Services } from './statements/context.js';

/** What the connections of one listener share. */
export interface Listener {
  readonly services: Services;
  readonly limits: ProxyLimits;
  readonly cancels: CancelRouter;
  readonly requiresTls: boolean;
  credentials(): Credentials | undefined;
}

/** One accepted socket, from its first byte through login to its session. */
export class Connection implements Peer {
  private readonly address: string | undefined;
  /** Aborted when the connection ends before it has a session. */
  private readonly login = new AbortController();
  private session?: ClientSession;

  constructor(
    public socket: Socket,
    private readonly listener: Listener,
  ) {
    this.address = socket.remoteAddress;
    prepareSocket(socket).once('close', () => this.session ?? this.login.abort());
  }

  /** A connection over the limit is still read, as it may be the cancel that frees another. */
  async serve({ isOverLimit }: { isOverLimit: boolean }): Promise<void> {
    const { limits, cancels, services } = this.listener;
    const { signal } = this.login;
    const timer = setTimeout(() => this.close(loginTimedOut(limits.loginMs)), limits.loginMs);
    try {
      const credentials = this.listener.credentials();
      const request = await readRequest(this, credentials);
      if (request.kind === 'cancel') await cancels.route(request, services.config().upstream, signal);
      else if (isOverLimit) throw tooManyConnections(limits.connections);
      else await this.openSession(request, credentials, signal);
      if (!this.session) this.close();
    } catch (error) {
      this.close(error as Error);
    } finally {
      clearTimeout(timer);
    }
  }

  drain(): void {
    if (this.session) this.session.drain();
    else this.close(shuttingDown());
  }

  close(reason?: Error): void {
    if (this.session) return this.session.close(reason);
    if (this.login.signal.aborted) return;
    this.login.abort();
    const error = reason && asPgError(reason);
    // psql hangs up to ask for a password, and health checks hang up at once.
    const hasLeft = error?.message === connectionClosed().message;
    if (error && !hasLeft) log.warn({ address: this.address, code: error.code }, error.message);
    hangUp(this.socket, hasLeft ? undefined : error);
  }

  private async openSession(
    startup: Startup,
    credentials: Credentials | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { socket: client, address } = this;
    const { services, cancels, requiresTls } = this.listener;
    const { upstream, auth } = services.config();
    if (requiresTls && !(client instanceof TLSSocket)) throw tlsRequired();

    const server = await connectUpstream(upstream, signal);
    signal.addEventListener('abort', () => server.destroy());
    server.write(startup.packet);
    const answerer =
      auth === 'password'
        ? passwordAnswers(client, server, startup.parameters.get('user') ?? '')
        : relayedAnswers(client, server, credentials);
    const welcome = await logIn(client, server, answerer);
    if (!welcome || client.destroyed || signal.aborted) return;

    const { settings, cancelKey, ready } = welcome;
    const session = new ClientSession(services, { client, server, address, settings, startup: startup.parameters });
    const unregister = cancelKey && cancels.register(cancelKey, { upstream, cancel: () => session.cancel() });
    const onLeave = [unregister, services.observer?.connection()];
    client.once('close', () => onLeave.forEach((callback) => callback?.()));
    this.session = session;
    session.start(ready);
  }
}
