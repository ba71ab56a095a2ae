import type { Outcome } from '../../ask/asker.js';
import type { Answers } from '../../guard/plain.js';
import type { Access } from '../../policy/access.js';
import type { AskCall, AskStatement } from '../../sql/ask-calls.js';
import { cutAroundQuery } from '../../sql/ask-command.js';
import { statementOf } from '../../sql/ask-script.js';
import { quoteName } from '../../sql/print.js';
import { MAX_PARAMETERS } from '../../wire/frontend.js';
import { noSuchParameter } from '../errors.js';
import { answerCalls, type AnsweredCall, noticeOf, readAsk, standIns } from './answer.js';
import { namedRowsTable } from './answer-tables.js';
import type { Context } from './context.js';
import { finishOnFailure, type Plan } from './plan.js';
import { awaitsBind, type Binding, consumedParameters, withTextTypes } from './question.js';
import { assertServerReads } from './reading.js';
import { checkTypes, reportDenial, restrict, restrictionOf } from './restrict.js';
import { assertReadable, parameterCount, type Source } from './source.js';

/** Decides what the server gets for a statement: answers its questions, and holds the rest to the role's rules. */
export async function planStatement(context: Context, source: Source, binding: Binding): Promise<Plan> {
  const plan = await rewrite(context, source, binding);
  await finishOnFailure(plan, async () => {
    await checkTypes(context, binding.types);
    if (plan.sql !== source.text) assertReadable(plan.sql, source.encoding);
    if (source.encoding === 'utf8') await assertServerReads(context.link, plan.sql);
  });
  return declaresHeldCursor(plan) ? { ...plan, sql: materialized(plan.sql) } : plan;
}

async function rewrite(context: Context, source: Source, binding: Binding): Promise<Plan> {
  const unchanged = { source, sql: source.text, types: binding.types };
  if (source.command.kind === 'transaction' || source.tokens.length === 0) return unchanged;
  const ask = readAsk(source);
  return ask ? planAsk(context, source, ask, binding) : applyRules(context, unchanged);
}

/** Postgres runs a cursor WITH HOLD to its end at COMMIT, where no limit applies, unless its rows are stored before. */
export function declaresHeldCursor({ source, timeoutMs }: Plan): boolean {
  return source.command.kind === 'declare' && source.command.isHeld && timeoutMs !== undefined;
}

function materialized(declare: string): string {
  const { before = '', query } = cutAroundQuery(statementOf(declare)) ?? {};
  const [, name, ...options] = statementOf(before).tokens.map(({ text }) => text);
  const binary = options.includes('binary') ? 'BINARY' : '';
  return `DECLARE ${name} ${binary} SCROLL CURSOR WITH HOLD FOR WITH held AS MATERIALIZED (${query}) SELECT * FROM held`;
}

async function planAsk(context: Context, source: Source, ask: AskStatement, binding: Binding): Promise<Plan> {
  const count = parameterCount(source);
  if (count > MAX_PARAMETERS) throw noSuchParameter(count);
  const types = withTextTypes(binding.types, ask.calls.flatMap(consumedParameters));

  if (!binding.parameters && ask.calls.some(awaitsBind)) {
    const tables = standIns(ask.calls);
    if (tables) return { ...(await fillIn(context, source, ask, tables, types)), isPlaceholder: true };
    const all = Array.from({ length: count }, (_, index) => index + 1);
    return { source, sql: '', types: withTextTypes(types, all), isPlaceholder: true };
  }

  const answered = await answerCalls(context, source, ask.calls, binding);
  const answers = answered.flatMap(({ answer }) => answer ?? []);
  const finish = (outcome: Outcome) => answers.forEach((answer) => answer.finish(outcome));
  return finishOnFailure({ finish }, async () => {
    const plan = await fillIn(context, source, ask, answered, withTypesAsDescribed(types, ask, binding));
    const timeouts = [...answers.map(({ limits }) => limits.timeoutMs), plan.timeoutMs ?? []].flat();
    const timeoutMs = timeouts.length > 0 ? Math.min(...timeouts) : undefined;
    const costCheck = plan.costCheck ?? (await costCheckOfValues(context, ask, plan));
    return { ...plan, timeoutMs, costCheck, notices: answers.map(noticeOf), finish };
  });
}

/** The asker never sees the values of parameters, so it could not tell what an answer costs with them. */
async function costCheckOfValues(
  { services, session }: Context,
  ask: AskStatement,
  plan: Plan,
): Promise<Plan['costCheck']> {
  const takesParameter = ({ name, arguments: [, ...values] }: AskCall) =>
    name !== 'ask_explain' && values.some((value) => 'parameter' in value);
  const query = ask.calls.some(takesParameter) && cutAroundQuery(statementOf(plan.sql))?.query;
  return query ? { query, access: await services.access.accessFor(session) } : undefined;
}

/** An empty placeholder described every parameter as text, so a binary value must not be read as another type. */
function withTypesAsDescribed(types: number[], { calls }: AskStatement, { parameters = [] }: Binding): number[] {
  if (!calls.some(awaitsBind) || standIns(calls)) return types;
  const binary = parameters.flatMap(({ isBinary }, index) => (isBinary ? index + 1 : []));
  return withTextTypes(types, binary);
}

async function fillIn(
  context: Context,
  source: Source,
  ask: AskStatement,
  answered: readonly AnsweredCall[],
  types: readonly number[],
): Promise<Plan> {
  const plan = { source, types, sql: ask.fill(answered.map(({ table }) => `(${table})`)) };
  if (ask.isBare) return plan;
  // The answers have passed the guard already, so it gets names in their place.
  return applyRules(context, plan, (access) => {
    const tables = answered.map(({ table, answer }, index) => {
      const hasOwnColumns = answer && ask.calls[index]?.name === 'ask';
      return [`askgate answer ${index + 1}`, hasOwnColumns ? namedRowsTable(answer, access) : table] as const;
    });
    return { sql: ask.fill(tables.map(([name]) => quoteName(name))), answers: new Map(tables) };
  });
}

async function applyRules(
  context: Context,
  plan: Plan,
  toGuard: (access: Access) => { sql: string; answers?: Answers } = () => plan,
): Promise<Plan> {
  const { source } = plan;
  try {
    const access = await restrictionOf(context, source);
    if (!access) return plan;
    const restricted = await restrict(context, source, { ...toGuard(access), access });
    const finish = (outcome: Outcome) => 'error' in outcome && reportDenial(context, source, outcome.error);
    return { ...plan, ...restricted, finish };
  } catch (error) {
    reportDenial(context, source, error);
    throw error;
  }
}
