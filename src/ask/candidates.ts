import { PgError, SessionAborted } from '../db/pg-error.js';
import type { Draft } from '../engine/engine.js';
import type { Rejection } from '../generators/generator.js';
import { GuardError } from '../guard/guard-error.js';
import { Unmendable, type Doubt } from '../mend/doubt.js';
import { mend } from '../mend/mend.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { parseSelect, SqlSyntaxError } from '../sql/parse.js';
import { printSql } from '../sql/print.js';
import { findNodes } from '../sql/tree.js';
import { applyFilters, conventionNotes, doubtFilteredRows } from './conventions.js';
import type { Inquiry } from './inquiry.js';
import { checkLiterals, respellingNotes } from './literals.js';
import { checkQuery, realScopes, type Query } from './query.js';

/** A valid query for a question. */
export interface Candidate {
  readonly query: Query;
  readonly confidence: number;
  readonly doubts: readonly Doubt[];
  readonly notes: readonly string[];
}

/** The best valid query among a model's drafts, or else why the likeliest one failed. */
export type Choice = { readonly best: Candidate } | Rejection;

/** Classes 42, 22 and 0A: the query is at fault. A denial by Postgres, a time-out or a lost connection is not. */
function isFaultOfQuery(error: unknown): error is Error {
  if (error instanceof Unmendable || error instanceof GuardError || error instanceof SqlSyntaxError) return true;
  return error instanceof PgError && !(error instanceof SessionAborted) && /^(42(?!501)|22|0A)/.test(error.code);
}

function probabilityOf({ tokens }: Draft): number {
  return Math.exp(tokens.reduce((sum, { logProbability }) => sum + logProbability, 0));
}

async function candidateOf(draft: Draft, question: LinkedQuestion, inquiry: Inquiry): Promise<Candidate> {
  const { select, comparisons, ...mended } = mend(draft.sql, question);
  const used = new Set(findNodes(select, 'ParamRef').map(({ ParamRef: ref }) => ref.number));
  const unused = (inquiry.question.values ?? []).findIndex((_, at) => !used.has(at + 1));
  if (unused >= 0) throw new Unmendable(`it does not use $${unused + 1}`);

  const literalDoubts = await checkLiterals(comparisons, question, inquiry.stored);
  const scopes = realScopes(select, inquiry);
  const doubts = [...mended.doubts, ...literalDoubts, ...doubtFilteredRows(scopes, question.text)];
  const notes = [...new Set([...respellingNotes(comparisons, question), ...conventionNotes(select, scopes)])];
  applyFilters(scopes);
  const confidence = doubts.reduce((product, { factor }) => product * factor, probabilityOf(draft));
  // The guard takes a tree only as the parser builds it.
  const query = await checkQuery(parseSelect(printSql({ SelectStmt: select })), inquiry);
  return { query, confidence, doubts, notes };
}

/** Drafts that mend to the same query are one candidate, and their probabilities add up. */
export async function chooseQuery(
  drafts: readonly Draft[],
  question: LinkedQuestion,
  inquiry: Inquiry,
): Promise<Choice> {
  const candidates = new Map<string, Candidate>();
  let first: Error | undefined;
  for (const draft of drafts) {
    try {
      const candidate = await candidateOf(draft, question, inquiry);
      const same = candidates.get(candidate.query.sql);
      candidates.set(
        candidate.query.sql,
        same ? { ...same, confidence: same.confidence + candidate.confidence } : candidate,
      );
    } catch (error) {
      if (!isFaultOfQuery(error)) throw error;
      first ??= error;
    }
  }
  const [best] = [...candidates.values()].sort((a, b) => b.confidence - a.confidence);
  return best ? { best } : { fault: first?.message ?? 'the model found no query', error: first };
}
