import type { Socket } from 'node:net';
import { Framer } from '../wire/framer.js';
import { FLUSH } from '../wire/frontend.js';
import { Frontend, ProtocolViolation } from '../wire/message.js';
import { asPgError, cancelled, connectionClosed, messageTooLarge, shuttingDown, upstreamLost } from './errors.js';
import { MAX_HELD_BYTES } from './limits.js';
import { endsCopy } from './relay/ledger.js';
import { ServerLink } from './relay/server-link.js';
import { SideSession } from './relay/side-session.js';
import { hangUp, writeSoon } from './relay/write.js';
import type { Context, Services } from './statements/context.js';
import { dropUnusedPlan, type Portal } from './statements/plan.js';
import { admit } from './statements/restrict.js';
import { needsBody, route } from './statements/router.js';
import { SessionPolicy } from './statements/session-policy.js';
import { takeOver, takeOverSync } from './statements/take-over.js';
import { Tracked } from './statements/tracked.js';

export interface Login extends Pick<Context, 'startup' | 'address'> {
  readonly client: Socket;
  readonly server: Socket;
  readonly settings: Map<string, string>;
}

/** The signal between jobs, when a side query would cut into the client's messages. */
const NO_JOB = AbortSignal.abort(cancelled());
const UNREAD = Buffer.alloc(0);
const SENT_DURING_COPY = new Set<number>([
  Frontend.CopyData,
  Frontend.CopyDone,
  Frontend.CopyFail,
  Frontend.Flush,
  Frontend.Sync,
]);
const STARTS_STATEMENT = new Set<number>([
  Frontend.Query,
  Frontend.Parse,
  Frontend.Bind,
  Frontend.Execute,
  Frontend.FunctionCall,
]);

/**
 * A logged-in client. Its messages pass straight through until one needs askgate. A job then takes that one over,
 * and those behind it wait.
 */
export class ClientSession {
  private readonly context: Context;
  private readonly link: ServerLink;
  private readonly framer: Framer;
  private readonly client: Socket;
  private readonly server: Socket;
  private job?: AbortController;
  private isDraining = false;
  private isClosed = false;

  constructor(services: Services, { client, server, startup, settings, address }: Login) {
    this.client = client;
    this.server = server;
    this.framer = new Framer((bytes) => writeSoon(server, bytes));
    const portals = new Tracked<Portal>((portal) => portal.finish());
    this.link = new ServerLink(server, client, settings, {
      idle: () => portals.removeWhere(({ origin }) => !origin.isHeld),
      copyIn: () => this.pump(),
      roleChange: () => policy.isOpen && policy.roleMayChange(),
      isRestricted: () => !policy.isOpen,
    });
    const signal = () => this.job?.signal ?? NO_JOB;
    const abort = (reason: Error) => this.job?.abort(reason);
    const session = new SideSession(this.link, signal);
    const policy: SessionPolicy = new SessionPolicy(services, session, startup);
    const statements = new Tracked(dropUnusedPlan);
    this.context = { services, link: this.link, session, policy, statements, portals, startup, address, signal, abort };
  }

  /** Starts relaying. The client gets `ready` once the policy has admitted it. */
  start(ready: Buffer): void {
    const { client, server } = this;
    client.on('data', (chunk: Buffer) => this.fromClient(chunk)).on('drain', () => server.resume());
    server.on('data', (chunk: Buffer) => this.fromServer(chunk)).on('drain', () => this.throttleClient());
    client.once('close', () => this.close());
    server.once('close', () => this.close(this.link.isAboutToClose ? undefined : upstreamLost()));
    if (client.destroyed || server.destroyed) return this.close(upstreamLost());
    server.resume();
    this.startJob(async () => {
      await admit(this.context);
      writeSoon(client, ready);
    });
  }

  /** Stops the work on a question. Returns whether the server has work to cancel too. */
  cancel(): boolean {
    this.job?.abort(cancelled());
    return !this.job || !this.link.ledger.isEmpty;
  }

  /** Closes the session as soon as it has no statement running and no transaction open. */
  drain(): void {
    this.isDraining = true;
    if (this.isIdle && !this.job && this.framer.backlog === 0) this.close(shuttingDown());
  }

  close(reason?: Error): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.job?.abort(connectionClosed());
    this.link.close(connectionClosed());
    this.context.portals.removeWhere(() => true);
    this.context.statements.removeWhere(() => true);
    hangUp(this.client, reason && !this.link.isMidMessage ? asPgError(reason) : undefined);
    hangUp(this.server);
    // Not waiting for the server's side stops a backend that is still sending.
    this.server.unref().destroySoon();
  }

  private get isIdle(): boolean {
    const { ledger, transaction } = this.link;
    return ledger.isEmpty && transaction.status === 'idle' && !transaction.hasOpenBatch;
  }

  private fromClient(chunk: Buffer): void {
    this.framer.push(chunk);
    this.pump();
  }

  private fromServer(chunk: Buffer): void {
    try {
      this.link.receive(chunk);
      if (this.client.writableNeedDrain) this.server.pause();
      if (this.isDraining) this.drain();
    } catch (error) {
      this.close(error as Error);
    }
  }

  private pump(): void {
    try {
      while (!this.isClosed && this.framer.next() && (this.job ? this.passCopyMessage() : this.handleNext()));
      this.framer.flush();
      this.throttleClient();
    } catch (error) {
      this.close(error as Error);
    }
  }

  /** Reading goes on during a job, up to a limit, so that a client's leaving is noticed. */
  private throttleClient(): void {
    const isHoldingBack = this.job && !this.link.ledger.isCopyingIn;
    if (this.server.writableNeedDrain || (isHoldingBack && this.framer.backlog > MAX_HELD_BYTES)) this.client.pause();
    else this.client.resume();
  }

  /** False while more of the message is needed. */
  private handleNext(): boolean {
    const { framer, context, link } = this;
    const { type } = framer;
    if (type === Frontend.Terminate) link.isAboutToClose = true;
    if (STARTS_STATEMENT.has(type) && context.policy.isDueForCheck(this.isIdle)) {
      this.startJob(() => context.policy.check());
      return true;
    }
    if (type === Frontend.Sync && link.transaction.isBorrowed && !link.ledger.isCopyingIn) {
      framer.drop();
      this.startJob(() => takeOverSync(context));
      return true;
    }
    const body = needsBody(context, type) ? framer.body(MAX_HELD_BYTES) : UNREAD;
    if (!body) return false;
    const routed = body === UNREAD ? undefined : route(context, { type, body });
    if (typeof routed === 'function') {
      const handler = body.length < framer.length ? () => Promise.reject(messageTooLarge()) : routed;
      framer.drop();
      this.startJob(() => takeOver(context, handler, { type, body }, framer.upcoming(4)));
    } else {
      link.expect(type, routed);
      framer.pass();
    }
    return true;
  }

  /** A job may be waiting for a COPY that needs the client's data. Whole messages go, so that none is cut into. */
  private passCopyMessage(): boolean {
    const { framer, link } = this;
    const { type } = framer;
    const body = link.ledger.isCopyingIn ? framer.body() : undefined;
    if (!body) return false;
    if (!SENT_DURING_COPY.has(type)) throw new ProtocolViolation('unexpected message during COPY from stdin');
    framer.drop();
    link.send({ type, body });
    if (endsCopy(type)) link.send(FLUSH);
    return true;
  }

  private startJob(work: () => Promise<void>): void {
    this.framer.flush();
    this.job = new AbortController();
    work().then(
      () => {
        this.job = undefined;
        this.pump();
        if (this.isDraining) this.drain();
      },
      (error: Error) => this.close(error),
    );
  }
}
