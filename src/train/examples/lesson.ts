import { define } from '../../link/glossary.js';
import { matchValues } from '../../link/value-index.js';
import { isKeyField, withFields, type Outline, type Table } from '../../prompt/outline.js';
import type { RefusalKind } from '../../prompt/prompt.js';
import { estimateTokens, renderQuestion, renderSchema } from '../../prompt/render.js';
import type { Random } from '../random.js';
import type { BadQuestion, GoodQuestion, Subject } from './subject.js';
import { targetOf, type Need } from './target.js';
import { Hidden } from './twins.js';
import { restyled, retyped, withBoundValue } from './variations.js';

/** A question as the model reads it, with the SQL that it should write or the reason why there is none. */
export type Exercise = { readonly question: string } & ({ readonly sql: string } | { readonly kind: RefusalKind });

/** Exercises that share a schema, so that the model reads it once for all of them. */
export interface Lesson {
  readonly schema: string;
  readonly exercises: readonly Exercise[];
}

/** One subject's share of a lesson. */
export interface Assignment {
  readonly subject: Subject;
  readonly good: readonly GoodQuestion[];
  /** How many of its other good questions to make unanswerable, by hiding what they need. */
  readonly twins: number;
  readonly bad: readonly BadQuestion[];
  /** Tables that no question needs are left out past this many tokens. */
  readonly tokens: number;
}

const TRIES_PER_TWIN = 8;
const TYPICAL_WIDTH = 18;
const MAX_EVIDENCE_LENGTH = 160;

function trimmed(outline: Outline, needs: readonly Need[], tokens: number, random: Random): Table[] {
  const isNeeded = (table: Table) => needs.some((need) => need.table.name === table.name);
  const narrowed = outline.map((table) => {
    const kept = table.fields.filter(
      (field) =>
        isKeyField(table, field) ||
        needs.some((need) => need.field === field) ||
        random.chance(TYPICAL_WIDTH / table.fields.length),
    );
    return withFields(table, kept);
  });
  const chosen = narrowed.filter(isNeeded);
  let used = chosen.reduce((sum, table) => sum + estimateTokens(table), 0);
  for (const table of random.shuffled(narrowed.filter((other) => !isNeeded(other)))) {
    if (used < tokens) chosen.push(table);
    used += estimateTokens(table);
  }
  return chosen.filter(({ fields }) => fields.length > 0);
}

function glossaryOf(evidence: string | undefined, outline: Outline): string[] {
  if (!evidence) return [];
  const [, term, definition] = /^([^:]{1,40}): (.*)$/s.exec(evidence) ?? [];
  return [(term && define(term, definition!, outline)?.line) || evidence.slice(0, MAX_EVIDENCE_LENGTH)];
}

function prepare(
  { subject, good, twins, bad, tokens }: Assignment,
  random: Random,
): { tables: Table[]; exercises: Exercise[] } {
  const outline = restyled(subject.outline, random);
  const solved = (question: GoodQuestion) => ({ ...question, target: targetOf(question.sql, outline) });
  const answered = good.map(solved);
  const spared = answered.flatMap(({ target }) => target.needs);
  const hidden = new Hidden();
  const blocked: typeof answered = [];
  for (const other of random.shuffled(subject.good).slice(0, TRIES_PER_TWIN * twins)) {
    if (blocked.length === twins || good.includes(other) || other.evidence) continue;
    const twin = solved(other);
    if (hidden.hideFrom(twin.question, twin.target.needs, spared, outline, random)) blocked.push(twin);
  }
  const tables = trimmed(
    hidden.apply(outline),
    [...spared, ...blocked.flatMap(({ target }) => target.needs)],
    tokens,
    random,
  );

  const ask = (text: string, evidence?: string) => {
    const values = random.chance(0.9)
      ? matchValues(text, tables, ({ relation }) => [subject.values.get(relation)!])
      : [];
    return renderQuestion({ text: retyped(text, random), values, glossary: glossaryOf(evidence, outline) });
  };
  const exercises = [
    ...answered.map(({ question, target, evidence }) => {
      const form = (random.chance(0.25) && withBoundValue(question, target)) || { question, sql: target.sql };
      return { question: ask(form.question, evidence), sql: ` ${form.sql};` };
    }),
    ...blocked.map(({ question, target }) => {
      const text = (random.chance(0.25) && withBoundValue(question, target)?.question) || question;
      return { question: ask(text), kind: 'missing_data' as const };
    }),
    ...bad.map(({ question, kind }) => ({ question: ask(question), kind })),
  ];
  return { tables, exercises };
}

/** Several subjects may share a schema, so that the model has tables to choose from. One whose names clash is left out. */
export function lessonOf(assignments: readonly Assignment[], random: Random): Lesson {
  const tables: Table[] = [];
  const exercises: Exercise[] = [];
  const taken = new Set<string>();
  for (const assignment of assignments) {
    const part = prepare(assignment, random);
    const names = part.tables.flatMap(({ name, keys }) => [name, ...keys.map(({ to }) => to)]);
    if (names.some((name) => taken.has(name))) continue;
    names.forEach((name) => taken.add(name));
    tables.push(...part.tables);
    exercises.push(...part.exercises);
  }
  return { schema: renderSchema(random.shuffled(tables)), exercises };
}
