import type { Relation } from '../catalog/relation.js';
import { mapInSlices } from '../catalog/slices.js';
import { isKeyField, withFields, type Field, type Outline, type Table } from '../prompt/outline.js';
import { estimateTokens } from '../prompt/render.js';
import { COLUMN_WEIGHT, rootsOf, WordIndex } from './word-index.js';

/** What else says that a table or column is wanted: a stored value in the question, or a glossary entry. */
export interface Clue {
  readonly table: Table;
  readonly field?: Field;
}

const CLUE_WEIGHT = 10;
/** A word counts for this much of itself once a chosen table has explained it. */
const EXPLAINED = 0.3;
const MAX_PASSED_OVER = 4;
const MAX_CANDIDATES = 60;
/** A table with more fields than this keeps only those that a question may need. */
const MAX_FIELDS = 24;
const LABEL = /^(name|title|(first|last|full)_?name|email|status|created_at)$/;

const indexes = new WeakMap<Outline, Promise<WordIndex>>();

function narrowed<Source extends Relation>(
  table: Table<Source>,
  terms: Set<string>,
  clues: readonly Clue[],
): Table<Source> {
  if (table.fields.length <= MAX_FIELDS) return table;
  const share = (text: string) =>
    rootsOf(text).filter((stem) => terms.has(stem)).length / Math.max(1, rootsOf(text).length);
  const worth = (field: Field) =>
    (clues.some((clue) => clue.field === field) || table.relation.primaryKey.includes(field.column.name) ? 4 : 0) +
    3 * Math.max(share(field.name), Number(terms.has(rootsOf(field.name).join('')))) +
    share(field.column.comment ?? '') +
    (isKeyField(table, field) || LABEL.test(field.name) ? 0.9 : 0) +
    (field.column.family === 'date' || field.column.family === 'timestamp' ? 0.2 : 0);
  const ranked = table.fields.map((field) => ({ field, worth: worth(field) })).sort((a, b) => b.worth - a.worth);
  const kept = new Set(ranked.slice(0, MAX_FIELDS).map(({ field }) => field));
  return withFields(
    table,
    table.fields.filter((field) => kept.has(field)),
  );
}

/** The tables that a question most likely needs, with those that join them, within about `tokens` tokens. */
export async function chooseTables<Source extends Relation>(
  question: string,
  outline: Outline<Source>,
  clues: readonly Clue[],
  tokens: number,
): Promise<Outline<Source>> {
  if (!indexes.has(outline)) indexes.set(outline, WordIndex.of(outline));
  const index = await indexes.get(outline)!;
  const found = index.search(question);
  const terms = new Set(found.map(({ term }) => term));
  const evidence = found.map(({ tables, likeness }) => ({
    tables,
    worth: likeness * Math.log(1 + outline.length / Math.sqrt(tables.size)),
  }));
  const chosen = new Map<Table, Table>();
  const scoreOf = (table: Table) => {
    const words = evidence.reduce((sum, { tables, worth }) => sum + worth * (tables.get(table) ?? 0), 0);
    const clue = clues.some((found) => found.table.name === table.name) ? CLUE_WEIGHT : 0;
    const isNeighbour = index.graph.stepsFrom(table).some(({ to }) => chosen.has(to));
    return (words + clue) * (isNeighbour ? 2 : 1) + Number(isNeighbour);
  };
  const best = async (tables: Iterable<Table>, count: number) => {
    const scored = await mapInSlices(new Set(tables), (table) => ({ table, score: scoreOf(table) }));
    const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    return ranked.slice(0, count).map(({ table }) => table);
  };

  const matching = await best(outline, MAX_CANDIDATES);
  const passedOver = new Set<Table>();
  let left = tokens;
  while (left > 0 && passedOver.size < MAX_PASSED_OVER) {
    const neighbours = [...chosen.keys()].flatMap((table) => index.graph.stepsFrom(table).map(({ to }) => to));
    const [next] = await best(
      [...matching, ...neighbours].filter((table) => !chosen.has(table) && !passedOver.has(table)),
      1,
    );
    if (!next) break;
    const route = index.graph.route([...chosen.keys()], (table) => table === next);
    const added = route && route.steps.length <= 3 ? route.steps.map(({ to }) => to) : [next];
    const shown = added.map((table) => narrowed(table, terms, clues));
    const cost = shown.reduce((sum, table) => sum + estimateTokens(table), 0);
    if (cost > left && chosen.size > 0) {
      passedOver.add(next);
      continue;
    }
    left -= cost;
    added.forEach((table, at) => chosen.set(table, shown[at]!));
    for (const term of evidence) if ((term.tables.get(next) ?? 0) >= COLUMN_WEIGHT) term.worth *= EXPLAINED;
  }
  // In the schema's order, so that questions which choose the same tables share the model's reading of them.
  return outline.flatMap((table) => (chosen.get(table) as Table<Source> | undefined) ?? []);
}
