import { JoinGraph } from '../../prompt/join-graph.js';
import type { Table } from '../../prompt/outline.js';
import { retyped } from '../examples/variations.js';
import { Random } from '../random.js';
import { writeAnswerable } from '../templates/answerable.js';
import { askable } from '../templates/names.js';
import { writeRefusable } from '../templates/refusable.js';
import type { Topic } from '../templates/topic.js';
import type { Site, SiteQuestion } from './site.js';

export interface Split<Part> {
  readonly training: Part;
  readonly heldOut: Part;
}

const MAX_TOPICS = 60;
const HELD_OUT_COLUMNS = 0.15;
const HELD_OUT_QUESTIONS = 1 / 3;
/** With under this share of the questions on either side, a schema is too small to hold columns out. */
const SMALLEST_SIDE = 0.05;

/** Of a large schema, the tables with the most keys from and to them. */
function centralTables<Known extends Table>(outline: readonly Known[]): Known[] {
  const graph = new JoinGraph(outline);
  return outline.toSorted((a, b) => graph.stepsFrom(b).length - graph.stepsFrom(a).length).slice(0, MAX_TOPICS);
}

export async function topicsOf({ outline, stored }: Site): Promise<Topic[]> {
  const topics: (Topic & { parents: Topic[] })[] = [];
  for (const table of centralTables(outline)) {
    const { index } = await stored.sample(table.relation);
    const values = index.values.filter(({ column }) => !table.relation.maskedColumns.has(column));
    topics.push({ table, values, parents: [] });
  }
  for (const { table, parents } of topics) {
    // With two keys to one table, such as sender and recipient, naming that table would be ambiguous.
    const keysTo = (other: Table) => table.keys.filter(({ to }) => to === other.name).length;
    parents.push(...topics.filter((other) => other.table !== table && keysTo(other.table) === 1));
  }
  return topics;
}

/** Up to `count` different questions to answer. A table with more to ask about gets more of them. */
export function goodQuestions(topics: readonly Topic[], count: number, random: Random): SiteQuestion[] {
  const weights = new Map(topics.map((topic) => [topic, Math.sqrt(0.2 + askable(topic.table).length)]));
  const written = Array.from({ length: count }, () => {
    const topic = random.pickWeighted(topics, (each) => weights.get(each)!);
    return writeAnswerable(topic, random);
  });
  const distinct = new Map(written.map(({ text, needs }) => [text, needs]));
  return [...distinct].map(([text, needs]) => ({ question: retyped(text, random), needs }));
}

export function badQuestions(topics: readonly Topic[], count: number, random: Random): SiteQuestion[] {
  return Array.from({ length: count }, () => {
    const { question, kind } = writeRefusable(random.pick(topics)!, random);
    return { question: retyped(question, random), kind };
  });
}

function split(questions: readonly SiteQuestion[], isHeldOut: (question: SiteQuestion) => boolean) {
  return { training: questions.filter((question) => !isHeldOut(question)), heldOut: questions.filter(isHeldOut) };
}

/** Splits go by names and words alone, so a later run never tests a probe on what an earlier one fitted it to. */
export function splitByWording(questions: readonly SiteQuestion[]): Split<SiteQuestion[]> {
  return split(questions, ({ question }) => new Random(question.toLowerCase()).chance(HELD_OUT_QUESTIONS));
}

export function splitByColumn(questions: readonly SiteQuestion[]): Split<SiteQuestion[]> {
  const byColumn = split(questions, ({ needs = [] }) =>
    needs.some(({ table, field }) => field && new Random(`${table.name}.${field.name}`).chance(HELD_OUT_COLUMNS)),
  );
  const smaller = Math.min(byColumn.training.length, byColumn.heldOut.length);
  return smaller < SMALLEST_SIDE * questions.length ? splitByWording(questions) : byColumn;
}
