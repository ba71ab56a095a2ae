import type { Socket } from 'node:net';
import { closeReport, readCommandTag, readParameterStatus, readReport } from '../../wire/backend.js';
import { Framer } from '../../wire/framer.js';
import { FLUSH } from '../../wire/frontend.js';
import { Backend, encode, Frontend, type Message } from '../../wire/message.js';
import { MAX_HELD_BYTES } from '../limits.js';
import { isBatched, Ledger, type Watcher } from './ledger.js';
import { Transaction } from './transaction.js';
import { writeSoon } from './write.js';

const ENDS_SESSION = new Set(['FATAL', 'PANIC']);
const DEBUGGING = new Set(['LOG', 'DEBUG']);
const FOLLOWS_ROLE = new Set(['is_superuser', 'session_authorization']);

export interface LinkEvents {
  /** The server has no transaction open. */
  idle(): void;
  /** The server waits for the client's COPY data. */
  copyIn(): void;
  /** The server reports a setting that changes with the role. */
  roleChange(): void;
  /** Whether the role rules bind the session's plain SQL. */
  isRestricted(): boolean;
}

/** Messages that are already encoded. */
export interface Batch {
  readonly types: readonly number[];
  readonly bytes: Buffer;
}

/** The server's side of a session: sends it messages, and gives each reply to the client or to askgate. */
export class ServerLink {
  readonly ledger = new Ledger();
  readonly transaction = new Transaction();
  /** Counts the client's statements and COPY INs, so that a change tells that one came between. */
  readonly counts = { statements: 0, copies: 0 };
  /** The client has said goodbye, or the server has said why it is closing the connection. */
  isAboutToClose = false;

  private readonly framer: Framer;
  /** Something that may open or end a transaction is not answered yet. */
  private isStateInFlux = false;
  private waiting?: { promise: Promise<void>; resolve(): void };
  private closedBy?: Error;

  constructor(
    private readonly server: Socket,
    private readonly client: Socket,
    /** The settings that the server reports. */
    readonly settings: Map<string, string>,
    private readonly events: LinkEvents,
  ) {
    this.framer = new Framer((bytes) => writeSoon(client, bytes));
  }

  /** From Postgres 18 on, a batch is a transaction block from its second statement, and a lone Query joins it. */
  get isInPipeline(): boolean {
    return this.transaction.hasWork && Number.parseInt(this.settings.get('server_version') ?? '') >= 18;
  }

  get isMidMessage(): boolean {
    return this.framer.isMidMessage;
  }

  /** Records a message whose bytes the caller forwards. */
  expect(type: number, watcher?: Watcher): void {
    if (isBatched(type)) this.transaction.hasOpenBatch = true;
    const runsStatement = type === Frontend.Execute || type === Frontend.Query || type === Frontend.FunctionCall;
    if (runsStatement && !watcher?.isOwn) this.counts.statements++;
    if ((runsStatement && !watcher?.isOwn) || type === Frontend.Sync) {
      this.isStateInFlux = true;
      this.transaction.confinedToMs = undefined;
    }
    this.ledger.sent(type, watcher);
  }

  send(message: Message, watcher?: Watcher): void {
    this.expect(message.type, watcher);
    writeSoon(this.server, encode(message));
  }

  sendAll({ types, bytes }: Batch, watcher: Watcher): void {
    for (const type of types) this.expect(type, watcher);
    writeSoon(this.server, bytes);
  }

  /** Waits until the server has answered everything sent so far. */
  async settle(): Promise<void> {
    if (!this.ledger.isEmpty && !this.closedBy) {
      this.send(FLUSH);
      await this.allAnswered();
    }
    if (this.closedBy) throw this.closedBy;
  }

  /** Waits only if that is needed to know the transaction's state. */
  async catchUp(): Promise<void> {
    if (this.isStateInFlux) await this.settle();
  }

  close(reason: Error): void {
    this.closedBy = reason;
    this.waiting?.resolve();
  }

  receive(chunk: Buffer): void {
    this.framer.push(chunk);
    while (this.framer.next() && this.handleNext());
    this.framer.flush();
    if (!this.ledger.isEmpty) return;
    this.isStateInFlux = false;
    this.waiting?.resolve();
    this.waiting = undefined;
  }

  private allAnswered(): Promise<void> {
    if (!this.waiting) {
      let resolve = () => {};
      this.waiting = { promise: new Promise((settle) => (resolve = settle)), resolve };
    }
    return this.waiting.promise;
  }

  /** False while more of the message is needed. */
  private handleNext(): boolean {
    const { framer } = this;
    const { type } = framer;
    const watcher = this.ledger.watcherOf(type);
    const isData = type === Backend.DataRow || type === Backend.CopyData || type === Backend.FunctionCallResponse;
    if (isData && !watcher?.takeRow) {
      if (type === Backend.DataRow) watcher?.countRow?.();
      framer.pass();
      return true;
    }
    const body = this.readBody();
    if (!body) return false;
    if (isData) watcher?.takeRow?.(body);
    const replacement = isData ? [] : this.review({ type, body }, watcher);
    if (replacement) framer.drop();
    else framer.pass();
    replacement?.forEach((message) => writeSoon(this.client, encode(message)));
    return true;
  }

  /** An error or a notice can quote a value of any size, so only its beginning is held. */
  private readBody(): Buffer | undefined {
    const { framer } = this;
    const isReport = framer.type === Backend.ErrorResponse || framer.type === Backend.NoticeResponse;
    const body = framer.body(isReport ? MAX_HELD_BYTES : undefined);
    return body && body.length < framer.length ? closeReport(body) : body;
  }

  /** What the client gets in place of a message, or undefined for the message itself. */
  private review(message: Message, watcher: Watcher | undefined): readonly Message[] | undefined {
    const { type, body } = message;
    if (type === Backend.NotificationResponse) return undefined;
    if (type === Backend.NoticeResponse) return this.hidesNotice(body) ? [] : undefined;
    if (type === Backend.ParameterStatus) return void this.onSetting(...readParameterStatus(body));
    if (type === Backend.ErrorResponse && ENDS_SESSION.has(readReport(body).severity)) {
      this.isAboutToClose = true;
      return undefined;
    }

    const replacement = watcher?.reply?.(message);
    const { answering } = this.ledger;
    this.ledger.received(type);
    if (type === Backend.CommandComplete && !watcher?.isOwn) this.transaction.clientCompleted(readCommandTag(body));
    if (type === Backend.PortalSuspended) this.transaction.hasWork = true;
    if (type === Backend.ReadyForQuery) this.onReady(body, answering !== Frontend.Sync);
    if (type === Backend.CopyInResponse) this.onCopyIn();
    return replacement;
  }

  /** Debugging messages hold trees and plans, with the masks and row filters in them. */
  private hidesNotice(body: Buffer): boolean {
    const { code, severity } = readReport(body);
    return this.transaction.absorbsWarning(code) || (DEBUGGING.has(severity) && this.events.isRestricted());
  }

  private onSetting(name: string, value: string): void {
    this.settings.set(name, value);
    if (FOLLOWS_ROLE.has(name)) this.events.roleChange();
  }

  private onReady(body: Buffer, endsQuery: boolean): void {
    this.transaction.serverReady(body.toString('latin1'), { endsQuery, isAllAnswered: this.ledger.isEmpty });
    if (this.transaction.status === 'idle') this.events.idle();
  }

  private onCopyIn(): void {
    this.counts.copies++;
    this.events.copyIn();
  }
}
