import type { Outline, Table } from '../prompt/outline.js';
import { mentions } from '../prompt/words.js';
import { parseExpression, SqlSyntaxError } from '../sql/parse.js';
import { findNodes, nameParts } from '../sql/tree.js';

export interface Definition {
  /** `term: definition`, in the model's names. */
  readonly line: string;
  readonly term: string;
  readonly tables: readonly Table[];
}

const NAME = String.raw`(?:"(?:[^"]|"")+"|[\p{L}_][\p{L}\d_]*)`;
const LITERAL_OR_DOTTED_NAME = new RegExp(String.raw`(?<!\p{L})'(?:[^']|'')*'|(${NAME}(?:\.${NAME}){1,2})`, 'gu');

function partsOf(dotted: string): string[] {
  const parts = dotted.match(new RegExp(NAME, 'gu')) ?? [];
  return parts.map((part) => (part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : part.toLowerCase()));
}

/** `schema.table`, `table.column` or `schema.table.column`, as the model names it. */
function resolve(parts: string[], outline: Outline): { table: Table; name: string } | undefined {
  for (const table of outline) {
    const { schema, name } = table.relation;
    if (parts.length === 2 && parts[0] === schema && parts[1] === name) return { table, name: table.name };
    if (parts.at(-2) !== name || (parts.length === 3 && parts[0] !== schema)) continue;
    const field = table.fields.find(({ column }) => column.name === parts.at(-1));
    if (field) return { table, name: `${table.name} . ${field.name}` };
  }
  return undefined;
}

/** Whether the undotted names of a definition are all visible. One in words has none. */
function bareNamesAreVisible(definition: string, outline: Outline): boolean {
  try {
    const expression = parseExpression(definition);
    const columns = findNodes(expression, 'ColumnRef').map(({ ColumnRef: ref }) => nameParts(ref.fields).at(-1));
    const tables = findNodes(expression, 'RangeVar').map(({ RangeVar: table }) => table.relname);
    return (
      columns.every(
        (name) => name === '*' || outline.some((t) => t.fields.some(({ column }) => column.name === name)),
      ) && tables.every((name) => outline.some(({ relation }) => relation.name === name))
    );
  } catch (error) {
    if (error instanceof SqlSyntaxError) return true;
    throw error;
  }
}

/** Undefined if the definition names something that the outline lacks: a role never sees such an entry. */
export function define(term: string, definition: string, outline: Outline): Definition | undefined {
  const tables: Table[] = [];
  let isVisible = bareNamesAreVisible(definition, outline);
  const text = definition.replace(LITERAL_OR_DOTTED_NAME, (match, dotted?: string) => {
    if (!dotted || /^(e\.g|i\.e)$/.test(dotted)) return match;
    const found = resolve(partsOf(dotted), outline);
    if (found) tables.push(found.table);
    else isVisible = false;
    return found?.name ?? match;
  });
  return isVisible ? { term, line: `${term}: ${text}`, tables } : undefined;
}

/** The glossary's entries for the terms that a question uses. */
export function definitionsFor(question: string, glossary: Record<string, string>, outline: Outline): Definition[] {
  return Object.entries(glossary).flatMap(([term, definition]) =>
    mentions(question, term) ? (define(term, definition, outline) ?? []) : [],
  );
}
