import { bindMessage, closeMessage, describeMessage, executeMessage, UNNAMED } from '../../wire/frontend.js';
import { Backend } from '../../wire/message.js';
import { noSuchParameter } from '../errors.js';
import { ensureBlock, syncUnseen } from '../relay/borrowed-block.js';
import { HIDDEN } from '../relay/own-statements.js';
import type { ServerLink } from '../relay/server-link.js';
import { bind } from './bind.js';
import type { Context } from './context.js';
import { execute } from './execute.js';
import { prepare } from './prepare.js';
import type { Placement } from './replies.js';
import { parameterCount, type Source } from './source.js';

const PORTAL = { kind: 'portal', name: UNNAMED } as const;
const STATEMENT = { kind: 'statement', name: UNNAMED } as const;

/** The client's transaction outlasts its Query, although the client has opened no block. */
export type Ending = 'stays open';

/** Runs a simple Query's statements as one batch, each planned only after those before it have run. */
export async function runScript(context: Context, sources: readonly Source[]): Promise<Ending | void> {
  const { link, statements, portals } = context;
  const isOneOfSeveral = sources.length > 1;
  const joinsPipeline = !isOneOfSeveral && link.isInPipeline;
  for (const [index, source] of sources.entries()) {
    const isLast = index === sources.length - 1;
    context.signal().throwIfAborted();
    // Postgres runs several statements in a transaction block, which SET LOCAL and DECLARE rely on.
    if (isOneOfSeveral && source.command.kind !== 'transaction') await ensureBlock(link);
    await runStatement(context, source, { isInScript: true, isOneOfSeveral, endsBatch: isLast && !joinsPipeline });

    // The server would ignore a Sync that was sent before a COPY's data.
    if (!isLast || source.command.kind === 'copy') await link.settle();
    if (link.ledger.isSkipping) return;
    if (!isLast && link.transaction.status === 'unsure') await syncUnseen(link);
  }
  link.send(closeMessage(PORTAL), { ...HIDDEN, done: portals.stage(UNNAMED) });
  link.send(closeMessage(STATEMENT), { ...HIDDEN, done: statements.stage(UNNAMED) });
  if (joinsPipeline) return keepPipeline(link);
}

/** A Sync would commit the pipeline that the Query has joined, unless it is a block. */
async function keepPipeline(link: ServerLink): Promise<Ending | void> {
  if (link.transaction.status === 'block' && !link.transaction.isBorrowed) return;
  await link.settle();
  if (link.ledger.isSkipping || !link.isInPipeline) return;
  await ensureBlock(link);
  return 'stays open';
}

async function runStatement(context: Context, source: Source, placement: Placement): Promise<void> {
  const parameters = source.command.kind === 'query' ? parameterCount(source) : 0;
  if (parameters > 0) throw noSuchParameter(parameters);

  await prepare(context, { name: UNNAMED, source, types: [] }, placement);
  await bind(context, bindMessage(UNNAMED, UNNAMED), placement);
  context.link.send(describeMessage(PORTAL), { reply: (reply) => (reply.type === Backend.NoData ? [] : [reply]) });
  await execute(context, executeMessage(UNNAMED), placement);
}
