import { PgError, SessionAborted } from '../../db/pg-error.js';
import type { QueryOptions, Row, Session } from '../../db/session.js';
import { quoteLiteral } from '../../sql/print.js';
import { readReport, readTextRow, type Report } from '../../wire/backend.js';
import { textParameter } from '../../wire/frontend.js';
import { Backend, type Message } from '../../wire/message.js';
import { transactionAborted } from '../errors.js';
import { ensureBlock, syncUnseen } from './borrowed-block.js';
import type { Watcher } from './ledger.js';
import { type BoundSql, sendOwn, setLocal } from './own-statements.js';
import { readOnlySettings, SAVEPOINT, UNDO } from './read-only.js';
import type { ServerLink } from './server-link.js';

interface SideQuery extends QueryOptions {
  readonly statement: string | BoundSql;
  /** Only a read-only statement and the client's Sync follow, and both fail if this does. So nothing needs undoing. */
  readonly endsBatch?: boolean;
}

class Collector implements Watcher {
  readonly isOwn = true;
  readonly rows: Row[] = [];
  error?: Report;

  takeRow(body: Buffer): void {
    this.rows.push(readTextRow(body));
  }

  reply({ type, body }: Message): Message[] {
    if (type === Backend.ErrorResponse) this.error ??= readReport(body);
    return [];
  }
}

/** Runs askgate's queries on the client's backend, unseen by the client. Each takes one round trip unless it fails. */
export class SideSession implements Session {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly link: ServerLink,
    /** Aborted whenever the client's messages are free to flow, as a query would then cut into them. */
    private readonly signal: () => AbortSignal,
  ) {}

  query(sql: string, options: QueryOptions = {}): Promise<Row[]> {
    const parameters = options.parameters?.map(textParameter);
    const settings = { ...options.settings, client_encoding: 'UTF8' };
    return this.enqueue({ statement: parameters ? { sql, types: [], parameters } : sql, ...options, settings });
  }

  /** A session whose queries take the parameters of a client's Bind. */
  binding(bound: Omit<BoundSql, 'sql'>, { endsBatch }: { endsBatch: boolean }): Session {
    return { query: (sql, options) => this.enqueue({ statement: { ...bound, sql }, ...options, endsBatch }) };
  }

  /** Waits for a query that its caller has given up on. */
  async drain(): Promise<void> {
    await this.queue;
  }

  private enqueue(query: SideQuery): Promise<Row[]> {
    const signal = this.signal();
    const rows = this.queue.then(() => this.run(query, signal));
    this.queue = rows.then(
      () => {},
      () => {},
    );
    return rows;
  }

  private async run(query: SideQuery, signal: AbortSignal): Promise<Row[]> {
    const { link } = this;
    signal.throwIfAborted();
    await link.settle();
    if (link.ledger.isSkipping || link.transaction.status === 'failed') throw transactionAborted();

    const [setup, result] = [new Collector(), new Collector()];
    const send = () => {
      sendOwn(link, [settingsSql(query)], setup);
      sendOwn(link, [query.statement], result);
    };
    if (link.transaction.status === 'idle' && !link.transaction.hasOpenBatch) {
      send();
      await syncUnseen(link, result);
    } else if (link.transaction.status === 'idle' && query.endsBatch) {
      send();
      await link.settle();
      if (link.ledger.isSkipping) await syncUnseen(link, result);
    } else {
      await this.runInSavepoint(send, () => Boolean(setup.error ?? result.error));
    }
    signal.throwIfAborted();
    const error = setup.error ?? result.error;
    if (error) throw new PgError(error);
    return result.rows;
  }

  private async runInSavepoint(send: () => void, hasFailed: () => boolean): Promise<void> {
    const { link } = this;
    const control = new Collector();
    await ensureBlock(link, control);
    sendOwn(link, [SAVEPOINT], control);
    send();
    sendOwn(link, UNDO, control);
    await link.settle();

    if (hasFailed()) {
      await syncUnseen(link, control);
      sendOwn(link, UNDO, control);
      link.transaction.status = 'block';
      await link.settle();
    }
    if (!control.error) return;
    await syncUnseen(link, control);
    throw new SessionAborted(control.error);
  }
}

function settingsSql({ settings = {}, timeoutMs }: QueryOptions): string {
  const literals = Object.entries(settings).map(([name, value]) => [name, quoteLiteral(value)] as const);
  return setLocal({ ...Object.fromEntries(literals), ...readOnlySettings(timeoutMs) });
}
