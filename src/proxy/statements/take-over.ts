import { SYNC, UNNAMED } from '../../wire/frontend.js';
import { Frontend, type Message } from '../../wire/message.js';
import { asPgError } from '../errors.js';
import { endBatch } from '../relay/borrowed-block.js';
import { isBatched } from '../relay/ledger.js';
import { refuse } from '../relay/own-statements.js';
import type { Context } from './context.js';
import type { Handler } from './router.js';

/** Past this, a pipeline waits for the server, so that looking up a name stays cheap. */
const MAX_UNANSWERED_CHANGES = 64;

/** The letters of the messages that may follow a Bind or an Execute which is the last statement of its batch. */
const LAST_IN_BATCH = new Map<number, RegExp>([
  [Frontend.Bind, /^D?EC?S/],
  [Frontend.Execute, /^C?S/],
]);

/** Runs a handler in the server's stead: not at all after an error in its batch, and failing as the server would. */
export async function takeOver(
  context: Context,
  handler: Handler,
  message: Message,
  upcoming: number[],
): Promise<void> {
  const { link, statements, portals, session } = context;
  const { type, body } = message;
  const isOwnBatch = !isBatched(type);
  const isBehind = statements.backlog + portals.backlog > MAX_UNANSWERED_CHANGES;
  await (isOwnBatch || isBehind ? link.settle() : link.catchUp());
  if (link.ledger.isSkipping) return;
  try {
    const endsBatch = LAST_IN_BATCH.get(type)?.test(String.fromCharCode(...upcoming)) ?? false;
    if ((await handler(context, message, endsBatch)) === 'stays open') return link.send(SYNC);
  } catch (error) {
    await session.drain();
    // In Postgres a failed Query, or a failed Parse without a name, also ends the unnamed statement.
    const endsUnnamed = type === Frontend.Query || (type === Frontend.Parse && body[0] === 0);
    refuse(link, asPgError(error), endsUnnamed ? UNNAMED : undefined);
  }
  if (isOwnBatch) await endBatch(link);
}

/** Ends a borrowed block at the client's Sync. The server would ignore one that follows a COPY FROM STDIN. */
export async function takeOverSync({ link }: Context): Promise<void> {
  const { copies } = link.counts;
  await link.settle();
  if (copies === link.counts.copies) await endBatch(link);
}
