import { readReport, reportMessage } from '../../wire/backend.js';
import { type Bind, bindMessage, parseMessage, readBind, UNNAMED } from '../../wire/frontend.js';
import { Backend, type Message } from '../../wire/message.js';
import { columnsChanged, executesOnlyQueries } from '../errors.js';
import type { Watcher } from '../relay/ledger.js';
import { confine } from '../relay/read-only.js';
import type { Context } from './context.js';
import { checkCostOnce } from './cost.js';
import { finishOnFailure, type Plan, Portal, type Prepared } from './plan.js';
import { findPrepared, install, planRun } from './prepare.js';
import { assertTrackable } from './reading.js';
import { type Placement, repliesTo } from './replies.js';

interface Target {
  readonly name: string;
  readonly prepared: Prepared;
}

/** Handles a Bind. Postgres plans the query here, and already runs its immutable functions. */
export async function bind(context: Context, message: Message, placement: Placement): Promise<void> {
  const { link, portals, policy } = context;
  const request = readBind(message.body);
  await assertTrackable(link, request.statement);
  await assertTrackable(link, request.portal);
  const prepared = await findPrepared(context, request.statement);
  if (!prepared) return link.send(message, { done: portals.stage(request.portal) });

  const { command } = prepared.source;
  const { rulesVersion } = policy;
  const own = await planRun(context, prepared, request.parameters);
  const target = command.kind === 'execute' ? await findTarget(context, command.name) : undefined;
  const plan = target ? await planExecute(context, target, own) : own;
  await finishOnFailure(plan, () => checkBoundCost(context, plan, request, placement));
  install(context, request.statement, prepared, own);

  const portal = new Portal(plan, command, rulesVersion, { prepared, target: target?.prepared });
  const send = () => {
    link.send(message, {
      reply: bindReplies(portal, prepared, placement),
      done: portals.stage(request.portal, portal),
    });
  };
  if (plan.timeoutMs === undefined || command.kind !== 'query') return send();
  await confine(link, { timeoutMs: plan.timeoutMs, opensPortal: true, endsBatch: placement.endsBatch }, send);
}

/** The statement that an SQL EXECUTE names. One made by Parse could be a FETCH or the like, which would run unseen. */
async function findTarget(context: Context, name: string): Promise<Target | undefined> {
  const prepared = await findPrepared(context, name);
  if (prepared && prepared.source.command.kind !== 'query') throw executesOnlyQueries();
  return prepared && { name, prepared };
}

async function planExecute(context: Context, { name, prepared }: Target, execute: Plan): Promise<Plan> {
  const plan = await planRun(context, prepared, []);
  install(context, name, prepared, plan);
  const costCheck = plan.costCheck && { ...plan.costCheck, query: execute.sql };
  return { ...plan, types: execute.types, costCheck };
}

async function checkBoundCost(
  { session }: Context,
  plan: Plan,
  { parameters }: Bind,
  placement: Placement,
): Promise<void> {
  if (!plan.costCheck) return;
  const given = [parseMessage(UNNAMED, plan.sql, plan.types), bindMessage(UNNAMED, UNNAMED, parameters)];
  await checkCostOnce(session.binding({ types: plan.types, parameters }, placement), plan.costCheck, given);
}

function bindReplies(portal: Portal, { wasReplaced }: Prepared, placement: Placement): Watcher['reply'] {
  const show = repliesTo(portal.plan, placement, (error) => portal.finish({ error }));
  return (reply) => {
    if (reply.type === Backend.BindComplete) {
      return [...(portal.plan.notices ?? []).map((notice) => reportMessage('NOTICE', notice)), ...show(reply)];
    }
    // The client asked for a format for each column that the statement used to have.
    const hasOtherColumns = wasReplaced && readReport(reply.body).routine === 'PortalSetResultFormat';
    return show(hasOtherColumns ? reportMessage('ERROR', columnsChanged()) : reply);
  };
}
