import type pg from 'pg';
import type { Answer, Asker, Caller, ExplainMode, Question } from '../../ask/asker.js';
import { overRowLimit } from '../../ask/errors.js';
import { firstRows } from '../../db/first-rows.js';
import type { PgError } from '../../db/pg-error.js';
import { queryReadOnly, type TextResult } from '../../db/pg-session.js';
import { readAskStatement } from '../../sql/ask-calls.js';
import { splitScript } from '../../sql/ask-script.js';
import type { Reply } from './reply.js';

const EXAMPLES = /^select\s*\*\s*from\s+ask_examples\(\);?$/i;

/** Runs ASK or EXPLAIN ASK on a connection of our own, as the proxy would on a client's. */
export async function runDirectly(sql: string, asker: Asker, client: pg.Client, caller: Caller): Promise<Reply> {
  if (EXAMPLES.test(sql)) return { remarks: await asker.examples(caller), fields: [], rows: [] };
  const { question, explain } = readQuestion(sql);
  if (explain) {
    const filled = Object.entries(await asker.explain(question, explain, caller)).filter(([, value]) => value !== null);
    return { remarks: filled.map(([name, value]) => `${name}: ${value}`), fields: [], rows: [] };
  }
  const answer = await asker.ask(question, caller);
  const confidence = answer.confidence === null ? [] : [`Confidence: ${Math.floor(100 * answer.confidence)}%`];
  return { ...(await runAnswer(answer, client)), remarks: [answer.sql, ...answer.notes, ...confidence] };
}

function readQuestion(sql: string): { question: Question; explain?: ExplainMode } {
  const [statement, ...others] = splitScript(sql);
  const ask = statement && others.length === 0 ? readAskStatement(statement) : undefined;
  const call = ask?.isBare ? ask.calls[0] : undefined;
  const [text] = call?.arguments ?? [];
  if (!call || !text || !('literal' in text)) {
    throw new Error("this prompt takes a question, ASK '…' or EXPLAIN ASK '…'; other SQL needs \"askgate serve\"");
  }
  return {
    question: { text: text.literal ?? '', correction: call.correction },
    explain: call.name === 'ask_explain' ? call.mode : undefined,
  };
}

async function runAnswer(answer: Answer, client: pg.Client): Promise<TextResult> {
  const { rows: rowLimit, timeoutMs } = answer.limits;
  try {
    const result = await queryReadOnly(client, firstRows(answer.executable, rowLimit + 1), { timeoutMs });
    if (result.rows.length > rowLimit) throw overRowLimit(rowLimit);
    answer.finish({ rows: result.rows.length });
    return result;
  } catch (error) {
    answer.finish({ error: error as PgError });
    throw error;
  }
}
