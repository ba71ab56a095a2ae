import { Backend, Frontend, type Message } from '../../wire/message.js';

/** Follows the replies to one message. */
export interface Watcher {
  /** The message is askgate's, so its command tag says nothing of what the client did. */
  readonly isOwn?: boolean;
  /** What the client gets in place of a reply. Rows do not come this way. */
  reply?(reply: Message): readonly Message[];
  /** Receives each row in the client's stead. */
  takeRow?(body: Buffer): void;
  /** A row went on to the client. */
  countRow?(): void;
  /** Called once: after the last reply, or when the server skips the message. */
  done?(succeeded: boolean): void;
}

interface Entry {
  readonly type: number;
  readonly watcher: Watcher | undefined;
  next?: Entry;
}

const LAST_REPLIES = new Map<number, readonly number[]>([
  [Frontend.Parse, [Backend.ParseComplete]],
  [Frontend.Bind, [Backend.BindComplete]],
  [Frontend.Close, [Backend.CloseComplete]],
  [Frontend.Describe, [Backend.RowDescription, Backend.NoData]],
  [Frontend.Execute, [Backend.CommandComplete, Backend.EmptyQueryResponse, Backend.PortalSuspended]],
  [Frontend.Sync, [Backend.ReadyForQuery]],
  [Frontend.Query, [Backend.ReadyForQuery]],
  [Frontend.FunctionCall, [Backend.ReadyForQuery]],
]);

/** Whether a message belongs to an extended-protocol batch, where an error makes the server skip to the next Sync. */
export function isBatched(type: number): boolean {
  return LAST_REPLIES.get(type)?.includes(Backend.ReadyForQuery) === false;
}

export function endsCopy(type: number): boolean {
  return type === Frontend.CopyDone || type === Frontend.CopyFail;
}

/** The messages that the server has yet to answer, oldest first, so that every reply has an owner. */
export class Ledger {
  /** The server discards every message up to a Sync that has not been sent yet. */
  isSkipping = false;
  /** The server is reading COPY data, and ignores Syncs until it ends. */
  isCopyingIn = false;
  private first?: Entry;
  private last?: Entry;

  get isEmpty(): boolean {
    return this.first === undefined;
  }

  /** The type of the message that the server is answering. */
  get answering(): number | undefined {
    return this.first?.type;
  }

  sent(type: number, watcher?: Watcher): void {
    if (endsCopy(type)) return this.copyEnded();
    if (!LAST_REPLIES.has(type)) return;
    if (type === Frontend.Sync) this.isSkipping = false;
    const isIgnored = this.isSkipping || (this.isCopyingIn && type === Frontend.Sync);
    if (isIgnored) watcher?.done?.(false);
    else this.append({ type, watcher });
  }

  /** A reply that fits no message has no watcher, and so reaches the client. */
  watcherOf(reply: number): Watcher | undefined {
    const entry = this.first;
    return entry?.watcher && canCause(entry.type, reply) ? entry.watcher : undefined;
  }

  received(reply: number): void {
    const entry = this.first;
    if (!entry) return;
    if (reply === Backend.CopyInResponse) this.copyBegan(entry);
    else if (reply === Backend.ErrorResponse) this.failed(entry);
    else if (LAST_REPLIES.get(entry.type)?.includes(reply)) this.shift(true);
  }

  private failed({ type }: Entry): void {
    this.isCopyingIn = false;
    if (!isBatched(type)) return;
    while (this.first && this.first.type !== Frontend.Sync) this.shift(false);
    this.isSkipping = this.isEmpty;
  }

  /** Writes off the Syncs that were sent before the client could know of the COPY, up to its end if that was too. */
  private copyBegan(copy: Entry): void {
    while (copy.next?.type === Frontend.Sync) copy.next = copy.next.next;
    this.isCopyingIn = copy.next?.type !== Frontend.CopyDone;
    if (!this.isCopyingIn) copy.next = copy.next?.next;
    if (!copy.next) this.last = copy;
  }

  private copyEnded(): void {
    if (this.isCopyingIn) this.isCopyingIn = false;
    else if (this.first) this.append({ type: Frontend.CopyDone, watcher: undefined });
  }

  private append(entry: Entry): void {
    if (this.last) this.last.next = entry;
    else this.first = entry;
    this.last = entry;
  }

  private shift(succeeded: boolean): void {
    const watcher = this.first?.watcher;
    // A CopyDone that came too late for its COPY gets no reply.
    do this.first = this.first?.next;
    while (this.first?.type === Frontend.CopyDone);
    if (!this.first) this.last = undefined;
    watcher?.done?.(succeeded);
  }
}

function canCause(type: number, reply: number): boolean {
  if (reply === Backend.ErrorResponse || LAST_REPLIES.get(type)?.includes(reply)) return true;
  if (type === Frontend.Describe) return reply === Backend.ParameterDescription;
  return type === Frontend.Execute && reply !== Backend.ReadyForQuery;
}
