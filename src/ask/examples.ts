import pluralize from 'pluralize';
import { isKeyField, type Field, type Outline, type Table } from '../prompt/outline.js';
import { wordsOf } from '../prompt/words.js';

const MAX_TABLES = 6;
const CATEGORY = /(status|state|type|kind|category|country|region|city|tier|priority|channel|department|plan)$/;
const PLUMBING = /(migration|metadata|version|session|token|_log)s?$/;

const spoken = ({ name }: Table | Field) => wordsOf(name).join(' ');

function questionsAbout(table: Table): string[] {
  const things = pluralize(spoken(table));
  const fields = table.fields.filter((field) => !isKeyField(table, field));
  const category = fields.find(
    ({ name, column }) => column.family === 'enum' || (column.family === 'text' && CATEGORY.test(name)),
  );
  const measure = fields.find(({ column }) => column.family === 'numeric');
  return [
    category && `How many ${things} are there in each ${spoken(category)}?`,
    measure && `What is the average ${spoken(measure)} of ${things}?`,
    `How many ${things} are there?`,
  ].flatMap((question) => question ?? []);
}

/** Plain questions about the tables that most others refer to, taking the tables in turn. */
export function suggestQuestions(outline: Outline): string[] {
  const references = new Map<string, number>();
  for (const { to } of outline.flatMap(({ keys }) => keys)) references.set(to, (references.get(to) ?? 0) + 1);
  const importance = ({ name, fields }: Table) => (references.get(name) ?? 0) + Math.min(fields.length, 10) / 5;
  const tables = outline.filter(({ name }) => !PLUMBING.test(name)).sort((a, b) => importance(b) - importance(a));
  const questions = tables.slice(0, MAX_TABLES).map(questionsAbout);
  return [0, 1, 2].flatMap((round) =>
    questions.flatMap((own, at) => (round < own.length ? own[(round + at) % own.length]! : [])),
  );
}
