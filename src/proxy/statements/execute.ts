import { quoteName } from '../../sql/print.js';
import { readCommandTag } from '../../wire/backend.js';
import { BodyReader } from '../../wire/body-reader.js';
import { Backend, type Message } from '../../wire/message.js';
import { columnsChanged, cursorOutsideBlock, fetchesOnlyQueries, noSuchCursor, noSuchStatement } from '../errors.js';
import { ensureBlock } from '../relay/borrowed-block.js';
import type { Watcher } from '../relay/ledger.js';
import { sendOwn } from '../relay/own-statements.js';
import { confine } from '../relay/read-only.js';
import type { Context } from './context.js';
import { finishOnFailure, type Portal } from './plan.js';
import { declaresHeldCursor } from './planner.js';
import { preparedBy, shapeOf } from './prepare.js';
import { assertTrackable } from './reading.js';
import { type Placement, repliesTo } from './replies.js';

/** Handles an Execute. */
export async function execute(context: Context, message: Message, placement: Placement): Promise<void> {
  const { link } = context;
  const name = new BodyReader(message.body).cstring();
  await assertTrackable(link, name);
  const portal = findPortal(context, name);
  if (!portal) return link.send(message);
  await finishOnFailure(portal, () => assertRunnable(context, name, portal, placement));

  const { command, plan } = portal;
  // A FETCH runs its cursor's query, under that query's limits.
  const running = (command.kind === 'fetch' && findCursor(context, command.name)) || portal;
  const send = () => {
    link.send(message, { ...watchRows(running, portal, placement), done: stageEffects(context, portal) });
    if (command.kind === 'declare' && declaresHeldCursor(plan)) fillCursor(context, command.name, placement);
  };
  const { timeoutMs } = running.plan;
  if (timeoutMs === undefined) return send();
  await confine(link, { timeoutMs, opensPortal: command.kind === 'declare', endsBatch: placement.endsBatch }, send);
}

async function assertRunnable(context: Context, name: string, portal: Portal, placement: Placement): Promise<void> {
  const { command } = portal;
  await assertShapeAsTold(context, name, portal);
  // The server looks the name up only now, and it may have been given to another statement since Bind.
  if (command.kind === 'execute' && context.statements.get(command.name) !== portal.origin.target) {
    throw noSuchStatement(command.name);
  }
  if (command.kind === 'declare' && !command.isHeld && !placement.isOneOfSeveral) await assertInBlock(context);
}

/** The server cannot tell, since askgate's own statements put it in a block. */
async function assertInBlock({ link }: Context): Promise<void> {
  await ensureBlock(link);
  if (link.transaction.isBorrowed && !link.isInPipeline) throw cursorOutsideBlock();
}

/** Runs a cursor to its end and back, so that its rows are stored while the limits still apply. */
function fillCursor({ link, portals }: Context, name: string, placement: Placement): void {
  const cursor = portals.get(name);
  if (!cursor) return;
  const show = repliesTo(cursor.plan, placement, (error) => cursor.finish({ error }));
  const reply = (message: Message) => (message.type === Backend.ErrorResponse ? show(message) : []);
  sendOwn(link, [`MOVE ALL IN ${quoteName(name)}`, `MOVE ABSOLUTE 0 IN ${quoteName(name)}`], { isOwn: true, reply });
}

/** A restricted session may run only portals that were opened under the rules now in force. */
function findPortal({ portals, policy, link }: Context, name: string): Portal | undefined {
  const portal = portals.get(name);
  const isCurrent = portal?.rulesVersion === policy.rulesVersion || portal?.command.kind === 'transaction';
  if (isCurrent || policy.isOpen || link.transaction.status === 'failed') return portal;
  throw noSuchCursor(name);
}

/** The server would also fetch from the portal of another FETCH or of an EXECUTE, and so run that unseen. */
function findCursor(context: Context, name: string): Portal | undefined {
  const cursor = findPortal(context, name);
  if (cursor && cursor.command.kind !== 'query') throw fetchesOnlyQueries();
  return cursor;
}

/** A driver that skips Describe would read the rows as the columns it knew before. */
async function assertShapeAsTold(context: Context, name: string, portal: Portal): Promise<void> {
  const { prepared } = portal.origin;
  if (!prepared?.wasReplaced || portal.isDescribed) return;
  const shape = await shapeOf(context, { kind: 'portal', name });
  portal.isDescribed = true;
  if (shape !== undefined && shape !== (prepared.toldShape ?? shape)) throw columnsChanged();
}

function watchRows(running: Portal, portal: Portal, placement: Placement): Watcher {
  const show = repliesTo(running.plan, placement, (error) => running.finish({ error }));
  return {
    countRow: () => running.rows++,
    reply(reply) {
      if (reply.type !== Backend.CommandComplete) return show(reply);
      if (portal.command.kind === 'copy') portal.rows = Number(readCommandTag(reply.body).split(' ')[1]);
      portal.finish();
      return [reply];
    },
  };
}

/** Follows what a statement does to the session's cursors, prepared statements and role. */
function stageEffects(context: Context, portal: Portal): Watcher['done'] {
  const { statements, portals, policy } = context;
  const { command, plan } = portal;
  if (command.kind === 'role' || command.kind === 'discard') policy.roleMayChange();
  switch (command.kind) {
    case 'declare':
      return portals.stage(command.name, portal.intoCursor(command.isHeld));
    case 'close':
      return portals.stage(command.name);
    case 'prepare':
      return statements.stage(command.name, policy.isOpen ? undefined : preparedBy(context, plan));
    case 'deallocate':
      return statements.stage(command.name);
    case 'discard': {
      const changes = [statements.stage(undefined), portals.stage(undefined)];
      return (succeeded) => changes.forEach((done) => done(succeeded));
    }
    default:
      return undefined;
  }
}
