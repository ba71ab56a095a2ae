import type { Column, Relation, TypeFamily } from '../catalog/relation.js';
import type { Field, Outline, Table } from './outline.js';
import type { Prompt } from './prompt.js';

/** A stored value that the question mentions. */
export interface LinkedValue {
  readonly table: Table;
  readonly field: Field;
  readonly value: string;
  /** The question's words for it. */
  readonly mention: string;
}

/** A question, and what was found for it. */
export interface LinkedQuestion<Source extends Relation = Relation> {
  readonly text: string;
  readonly outline: Outline<Source>;
  readonly values: readonly LinkedValue[];
  /** Lines of the form `term: definition`. */
  readonly glossary: readonly string[];
}

const MAX_NOTE_LENGTH = 100;
const MAX_LISTED_LABELS = 8;

const TYPE_WORDS: Partial<Record<TypeFamily, string>> = { enum: 'text', uuid: 'text', other: 'text' };

/** One line, so that no text of a user's can pass for another part of the prompt. */
function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function note(text: string | null): string {
  if (!text) return '';
  const line = oneLine(text).replaceAll('"', "'");
  const cut = line.length > MAX_NOTE_LENGTH ? `${line.slice(0, MAX_NOTE_LENGTH).replace(/ \S*$/, '')} ...` : line;
  return ` "${cut}"`;
}

function columnNote({ comment, labels }: Column): string {
  return note(comment ?? (labels && labels.length <= MAX_LISTED_LABELS ? labels.join(', ') : null));
}

function renderTable(table: Table, isShown: (table: string) => boolean): string {
  const fields = table.fields.map(({ name, column }) => {
    const key = table.keys.find(({ columns, to }) => columns.includes(name) && isShown(to));
    const type = key
      ? `-> ${key.to} . ${key.toColumns[key.columns.indexOf(name)]}`
      : (TYPE_WORDS[column.family] ?? column.family);
    return ` ${name} ${type}${columnNote(column)}`;
  });
  return `table ${table.name} (${fields.join(',')} )${note(table.relation.comment)}\n`;
}

/** Every name follows a space, so it is the same tokens here and in the model's SQL. */
export function renderSchema(outline: Outline): string {
  const shown = new Set(outline.map(({ name }) => name));
  return outline.map((table) => renderTable(table, (name) => shown.has(name))).join('');
}

export function renderQuestion({ text, values, glossary }: Omit<LinkedQuestion, 'outline'>): string {
  const valueLines = values.map(({ table, field, value }) => {
    const literal = field.column.family === 'int' ? value : `'${value.replaceAll("'", "''")}'`;
    return `${table.name} . ${field.name} = ${literal}`;
  });
  const notes = [...glossary, ...valueLines].map((line) => `-- ${oneLine(line)}\n`);
  return `Q: ${oneLine(text)}\n${notes.join('')}A:`;
}

export function renderPrompt(question: LinkedQuestion): Prompt {
  return { schema: renderSchema(question.outline), question: renderQuestion(question) };
}

const tokenEstimates = new WeakMap<Table, number>();

/** About how many tokens a table takes in a prompt. The tokenizer itself lives in the model's process. */
export function estimateTokens(table: Table): number {
  let tokens = tokenEstimates.get(table);
  if (tokens === undefined) {
    tokens = renderTable(table, () => true).match(/[a-z]{1,8}|->|[^ ]/gi)?.length ?? 0;
    tokenEstimates.set(table, tokens);
  }
  return tokens;
}
