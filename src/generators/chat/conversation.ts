import type { Field, Outline, Table } from '../../prompt/outline.js';
import type { LinkedQuestion, LinkedValue } from '../../prompt/render.js';
import { quoteLiteral } from '../../sql/print.js';
import type { Message } from './chat-model.js';

/** What the model says in place of a query. */
export const DECLINE = 'CANNOT ANSWER';

const INSTRUCTIONS = `You write one PostgreSQL SELECT query that answers a question about the tables below.
Use only these tables and columns, named exactly as they are here, with no schema in front.
Give each table a short alias, and join with JOIN ... ON.
Take numbers and text from the question. Add no condition or LIMIT that it does not ask for.
Write a relative date, such as last month, with current_date.
Reply with the query alone, in a \`\`\`sql block. If the tables cannot answer the question, reply ${DECLINE}.`;

/** A key, as it reads after its only column, and on a line of its own. */
interface Constraint {
  readonly columns: readonly string[];
  readonly inline: string;
  readonly apart: string;
}

const MAX_COMMENT_LENGTH = 500;
const MAX_LISTED_LABELS = 30;

/** One line, so that no text of a user's can pass for another part of the prompt. */
const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

function commentOf(...notes: (string | null | undefined)[]): string {
  const text = oneLine(notes.filter(Boolean).join('; '));
  return text && ` -- ${[...text].slice(0, MAX_COMMENT_LENGTH).join('')}`;
}

function labelsOf({ column: { labels } }: Field): string | undefined {
  return labels && labels.length <= MAX_LISTED_LABELS ? `one of ${labels.map(quoteLiteral).join(', ')}` : undefined;
}

function keysOf({ relation, fields, keys }: Table, outline: Outline): Constraint[] {
  const primary = fields.filter(({ column }) => relation.primaryKey.includes(column.name)).map(({ name }) => name);
  const isWhole = primary.length > 0 && primary.length === relation.primaryKey.length;
  const foreign = keys
    .filter(({ to }) => outline.some(({ name }) => name === to))
    .map(({ columns, to, toColumns }) => {
      const inline = `REFERENCES ${to} (${toColumns.join(', ')})`;
      return { columns, inline, apart: `FOREIGN KEY (${columns.join(', ')}) ${inline}` };
    });
  const own = { columns: primary, inline: 'PRIMARY KEY', apart: `PRIMARY KEY (${primary.join(', ')})` };
  return isWhole ? [own, ...foreign] : foreign;
}

function definitionOf({ name, column }: Field, keys: readonly Constraint[]): string {
  // The guard allows no cast to a type of the database's own, so an enum's name would only mislead.
  const type = column.family === 'enum' ? 'enum' : oneLine(column.type);
  const own = keys.filter(({ columns }) => columns.length === 1 && columns[0] === name).map(({ inline }) => inline);
  return [name, type, ...(column.notNull && !own.includes('PRIMARY KEY') ? ['NOT NULL'] : []), ...own].join(' ');
}

function createTable(table: Table, outline: Outline, showsValues: boolean): string {
  const keys = keysOf(table, outline);
  const items = [
    ...table.fields.map((field) => ({
      definition: definitionOf(field, keys),
      comment: commentOf(field.column.comment, showsValues ? labelsOf(field) : undefined),
    })),
    ...keys.filter(({ columns }) => columns.length > 1).map(({ apart }) => ({ definition: apart, comment: '' })),
  ];
  const lines = items.map(
    ({ definition, comment }, at) => `  ${definition}${at < items.length - 1 ? ',' : ''}${comment}`,
  );
  return [`CREATE TABLE ${table.name} (${commentOf(table.relation.comment)}`, ...lines, ');'].join('\n');
}

function valueLine({ table, field, value }: LinkedValue): string {
  return `${table.name}.${field.name} = ${field.column.family === 'int' ? value : quoteLiteral(value)}`;
}

function listOf(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `- ${oneLine(line)}`)] : [];
}

/**
 * The schema comes before the question, so that a model can keep its states from one question to the next.
 * Without `showsValues`, nothing says what a column holds, or even that it holds a word of the question.
 */
export function openingOf({ text, outline, values, glossary }: LinkedQuestion, showsValues: boolean): Message[] {
  const tables = outline.map((table) => createTable(table, outline, showsValues));
  const question = [
    ...listOf('Definitions:', glossary),
    ...listOf('Stored values that the question may mean:', showsValues ? values.map(valueLine) : []),
    ...(/\$[1-9]/.test(text) ? ['A $n that stands for a value is a parameter: write it in the query as it is.'] : []),
    `Write a SQL SELECT query for this question: ${oneLine(text)}`,
  ];
  return [
    { role: 'system', content: [INSTRUCTIONS, ...tables].join('\n\n') },
    { role: 'user', content: question.join('\n') },
  ];
}

/** The turns that ask for a failed answer to be put right. */
export function repairOf(answer: string, fault: string): Message[] {
  return [
    { role: 'assistant', content: answer },
    { role: 'user', content: `That failed: ${oneLine(fault)}.\nReply with the corrected query alone, or ${DECLINE}.` },
  ];
}
