import { isDeepStrictEqual } from 'node:util';
import { cutAroundQuery } from '../../sql/ask-command.js';
import { statementOf } from '../../sql/ask-script.js';
import { readShape } from '../../wire/backend.js';
import { closeMessage, describeMessage, type Parameter, parseMessage, type Target } from '../../wire/frontend.js';
import { Backend, type Message } from '../../wire/message.js';
import { noSuchStatement } from '../errors.js';
import { HIDDEN, sendOwn } from '../relay/own-statements.js';
import type { Context } from './context.js';
import { dropUnusedPlan, type Plan, type Prepared } from './plan.js';
import { planStatement } from './planner.js';
import { assertNotOwn, assertTrackable } from './reading.js';
import { type Placement, repliesTo } from './replies.js';
import { readSources, type Source, sourceOf } from './source.js';

/** Drivers that describe a statement first bind it a round trip later. That is still one question, not two. */
const FIRST_BIND_MS = 1000;

const FIND_STATEMENT = `SELECT statement, from_sql, pg_catalog.array_to_json(parameter_types::pg_catalog.oid[])
  FROM pg_catalog.pg_prepared_statements WHERE name OPERATOR(pg_catalog.=) $1`;

/** Handles a Parse. */
export async function prepare(
  context: Context,
  { name, source, types }: { name: string; source: Source; types: readonly number[] },
  placement: Placement,
): Promise<void> {
  await assertTrackable(context.link, name);
  if ('name' in source.command) assertNotOwn(source.command.name);
  const moment = momentOf(context);
  const plan = await planStatement(context, source, { types });
  const unused = plan.isPlaceholder ? undefined : { plan, moment, at: performance.now() };
  const done = context.statements.stage(name, { source, types, installed: contentOf(context, plan), unused });
  const reply = repliesTo(plan, placement, (error) => plan.finish?.({ error }));
  context.link.send(parseOf(name, plan), { reply, done });
}

/** What to remember of an SQL PREPARE. */
export function preparedBy(context: Context, { source, sql }: Plan): Prepared | undefined {
  const [written, sent] = [cutAroundQuery(source), cutAroundQuery(statementOf(sql))];
  if (!written || !sent) return undefined;
  const installed = contentOf(context, { sql: sent.query, types: [] });
  return { source: sourceOf(written.query, source.encoding), types: [], preamble: sent.before, installed };
}

/** Undefined if the statement is none of askgate's business. */
export async function findPrepared(context: Context, name: string): Promise<Prepared | undefined> {
  const known = context.statements.get(name);
  // In a failed transaction the server itself refuses all but the statements that end it.
  if (known || context.policy.isOpen || context.link.transaction.status === 'failed') return known;
  const adopted = await adopt(context, name);
  context.statements.stage(name, adopted)(true);
  return adopted;
}

/** Plans each run anew, since role, rules or schema may have changed since Parse. */
export async function planRun(context: Context, prepared: Prepared, parameters: readonly Parameter[]): Promise<Plan> {
  const { unused, source, types } = prepared;
  if (unused?.moment === momentOf(context) && performance.now() - unused.at < FIRST_BIND_MS) {
    prepared.unused = undefined;
    return unused.plan;
  }
  dropUnusedPlan(prepared);
  return planStatement(context, source, { types, parameters });
}

/** Replaces the server's statement if it is not the plan's. */
export function install(context: Context, name: string, prepared: Prepared, plan: Plan): void {
  const { link } = context;
  const content = contentOf(context, plan);
  if (isDeepStrictEqual(prepared.installed, content)) return;
  prepared.installed = content;
  prepared.wasReplaced = true;
  const watcher = { ...HIDDEN, done: (succeeded: boolean) => succeeded || (prepared.installed = undefined) };
  link.send(closeMessage({ kind: 'statement', name }), watcher);
  if (prepared.preamble) sendOwn(link, [prepared.preamble + plan.sql], watcher);
  else link.send(parseOf(name, plan), watcher);
}

/** The columns of a statement or portal, asked unseen by the client. Undefined if the batch has failed. */
export async function shapeOf({ link }: Context, target: Target): Promise<string | undefined> {
  let shape: string | undefined;
  link.send(describeMessage(target), {
    reply(reply) {
      shape = shapeIn(reply) ?? shape;
      return reply.type === Backend.ErrorResponse ? [reply] : [];
    },
  });
  await link.settle();
  return shape;
}

export function shapeIn(reply: Message): string | undefined {
  return reply.type === Backend.RowDescription || reply.type === Backend.NoData ? readShape(reply) : undefined;
}

/** Reads back a statement that was prepared before any rule applied to the session, so that it can be guarded. */
async function adopt(context: Context, name: string): Promise<Prepared> {
  const [[text, fromSql, oids] = []] = await context.session.query(FIND_STATEMENT, { parameters: [name] });
  const sources = readSources(Buffer.from(text ?? ''), context.link.settings);
  // For an SQL PREPARE the server keeps the whole text that it came in.
  const preparing = sources.findLast(({ command }) => command.kind === 'prepare' && command.name === name);
  const query = preparing && cutAroundQuery(preparing)?.query;
  const source = fromSql === 't' && query ? sourceOf(query, preparing.encoding) : sources[0];
  if (!source) throw noSuchStatement(name);
  const types = (JSON.parse(oids ?? '[]') as string[]).map(Number);
  return { source, types, toldShape: await shapeOf(context, { kind: 'statement', name }) };
}

function momentOf({ link, policy }: Context): string {
  return `${link.counts.statements} ${policy.rulesVersion}`;
}

/** An unrestricted session can replace a statement unseen, in a function, so its record does not outlast that freedom. */
function contentOf({ policy }: Context, { sql, types }: Pick<Plan, 'sql' | 'types'>): Prepared['installed'] {
  return { sql, types, rulesVersion: policy.isOpen ? undefined : policy.rulesVersion };
}

function parseOf(name: string, { sql, types, source }: Plan): Message {
  return parseMessage(name, source.encoding === 'utf8' ? sql : Buffer.from(sql, source.encoding), types);
}
