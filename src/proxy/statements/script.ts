import { bindMessage, closeMessage, describeMessage, executeMessage, UNNAMED } from '../../wire/frontend.js';
import { Backend } from '../../wire/message.js';
import { noSuchParameter } from '../errors.js';
import { ensureBlock, syncUnseen } from '../relay/borrowed-block.js';
import { HIDDEN } from '../relay/own-statements.js';
import { bind } from './bind.js';
import type { Context } from './context.js';
import { execute } from './execute.js';
import { prepare } from './prepare.js';
import { parameterCount, type Source } from './source.js';

const PORTAL = { kind: 'portal', name: UNNAMED } as const;
const STATEMENT = { kind: 'statement', name: UNNAMED } as const;

/** Runs a simple Query's statements as one batch, each planned only after those before it have run. */
export async function runScript(context: Context, sources: readonly Source[]): Promise<void> {
  const { link, statements, portals } = context;
  for (const [index, source] of sources.entries()) {
    const isLast = index === sources.length - 1;
    context.signal().throwIfAborted();
    // Postgres runs several statements in a transaction block, which SET LOCAL and DECLARE rely on.
    if (sources.length > 1 && source.command.kind !== 'transaction') await ensureBlock(link);
    await runStatement(context, source, isLast);

    // The server would ignore a Sync that was sent before a COPY's data.
    if (!isLast || source.command.kind === 'copy') await link.settle();
    if (link.ledger.isSkipping) return;
    if (!isLast && link.transaction.status === 'unsure') await syncUnseen(link);
  }
  link.send(closeMessage(PORTAL), { ...HIDDEN, done: portals.stage(UNNAMED) });
  link.send(closeMessage(STATEMENT), { ...HIDDEN, done: statements.stage(UNNAMED) });
}

async function runStatement(context: Context, source: Source, endsBatch: boolean): Promise<void> {
  const placement = { isInScript: true, endsBatch };
  const parameters = source.command.kind === 'query' ? parameterCount(source) : 0;
  if (parameters > 0) throw noSuchParameter(parameters);

  await prepare(context, { name: UNNAMED, source, types: [] }, placement);
  await bind(context, bindMessage(UNNAMED, UNNAMED), placement);
  context.link.send(describeMessage(PORTAL), { reply: (reply) => (reply.type === Backend.NoData ? [] : [reply]) });
  await execute(context, executeMessage(UNNAMED), placement);
}
