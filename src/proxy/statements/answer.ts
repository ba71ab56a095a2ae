import type { Answer, Caller } from '../../ask/asker.js';
import type { AskCall, AskStatement } from '../../sql/ask-calls.js';
import { onlyReads, readAskStatement } from '../../sql/ask-calls.js';
import { findAskSites } from '../../sql/ask-finder.js';
import { leadingComment } from '../../sql/ask-script.js';
import { depthChange } from '../../sql/lexer.js';
import type { Report } from '../../wire/backend.js';
import { askOutsideQuery, askTooLong, nestedTooDeeply, timedOut, tooManyQuestions } from '../errors.js';
import { MAX_ASK_CHARACTERS, MAX_NESTING, MAX_QUESTIONS_IN_STATEMENT } from '../limits.js';
import { TIMEOUT_MS_SQL } from '../relay/read-only.js';
import { examplesTable, explanationTable, jsonTable, rowsTable } from './answer-tables.js';
import type { Context } from './context.js';
import { type Binding, questionOf } from './question.js';
import { assertReadable, type Source } from './source.js';

export interface AnsweredCall {
  /** The SELECT that takes the call's place. */
  readonly table: string;
  readonly answer?: Answer;
}

/** A statement's use of ASK, if it has one. Whatever is wrong with the statement is found before the model runs. */
export function readAsk(source: Source): AskStatement | undefined {
  const { length } = findAskSites(source);
  if (length === 0) return undefined;
  if (source.text.length > MAX_ASK_CHARACTERS) throw askTooLong();
  if (length > MAX_QUESTIONS_IN_STATEMENT) throw tooManyQuestions();
  let depth = 0;
  if (source.tokens.some((token) => (depth += depthChange(token)) > MAX_NESTING)) throw nestedTooDeeply();
  assertReadable(source.text, source.encoding);
  const ask = readAskStatement(source);
  if (ask && !ask.isBare && !onlyReads(ask)) throw askOutsideQuery();
  return ask;
}

/** Puts each question to the asker, under the session's statement_timeout. */
export async function answerCalls(
  context: Context,
  source: Source,
  calls: readonly AskCall[],
  binding: Binding,
): Promise<AnsweredCall[]> {
  const { session, link, address } = context;
  const applicationName = link.settings.get('application_name') || undefined;
  const caller = { session, signal: context.signal(), address, applicationName, comment: leadingComment(source) };
  // The backend is idle while the model works, so its own timer would not fire.
  const timeoutMs = Number((await session.query(`SELECT ${TIMEOUT_MS_SQL}`))[0]?.[0]);
  const timer = timeoutMs > 0 ? setTimeout(() => context.abort(timedOut()), timeoutMs) : undefined;
  try {
    const answered: AnsweredCall[] = [];
    for (const call of calls) answered.push(await answerCall(context, call, binding, caller));
    caller.signal.throwIfAborted();
    return answered;
  } finally {
    clearTimeout(timer);
  }
}

/** Tables with the columns that the answers will have, if those do not depend on the questions. */
export function standIns(calls: readonly AskCall[]): AnsweredCall[] | undefined {
  const tables = { ask_json: jsonTable(), ask_explain: explanationTable(), ask_examples: examplesTable([]) };
  const fixed = calls.flatMap(({ name }) => (name === 'ask' ? [] : { table: tables[name] }));
  return fixed.length === calls.length ? fixed : undefined;
}

export function noticeOf({ sql, notes }: Answer): Report {
  return { code: '00000', message: sql, detail: notes.join('\n') };
}

async function answerCall(context: Context, call: AskCall, binding: Binding, caller: Caller): Promise<AnsweredCall> {
  const { asker } = context.services;
  if (call.name === 'ask_examples') return { table: examplesTable(await asker.examples(caller)) };
  const question = questionOf(call, binding, context.link.settings);
  if (call.name === 'ask_explain') return { table: explanationTable(await asker.explain(question, call.mode, caller)) };
  const answer = await asker.ask(question, caller);
  return { table: call.name === 'ask_json' ? jsonTable(answer) : rowsTable(answer), answer };
}
