import type { Relation } from '../catalog/relation.js';
import { JoinGraph } from '../prompt/join-graph.js';
import { isKeyField, withFields, type Field, type Outline, type Table } from '../prompt/outline.js';
import { estimateTokens } from '../prompt/render.js';
import { isFunctionWord, stemsOf } from '../prompt/words.js';

/** What else says that a table or column is wanted: a stored value in the question, or a glossary entry. */
export interface Clue {
  readonly table: Table;
  readonly field?: Field;
}

const WEIGHTS = { tableName: 3, columnName: 1, comment: 0.5, clue: 6 };
/** A word counts for this much of itself once a chosen table has explained it. */
const EXPLAINED = 0.3;
const MAX_PASSED_OVER = 4;
const MAX_CANDIDATES = 60;
/** A table with more fields than this keeps only those that a question may need. */
const MAX_FIELDS = 24;
const LABEL = /^(name|title|(first|last|full)_?name|email|status|created_at)$/;

/** Which tables each word points to, and how strongly. */
class WordIndex {
  readonly weights = new Map<string, Map<Table, number>>();
  readonly graph: JoinGraph;

  constructor(outline: Outline) {
    this.graph = new JoinGraph(outline);
    for (const table of outline) {
      const nameStems = stemsOf(table.name);
      // "release" is all of the name `release`, and a third of `release_group_alias`.
      this.add(table, nameStems, WEIGHTS.tableName / nameStems.length);
      this.add(table, [nameStems.join('')], WEIGHTS.tableName);
      this.add(table, stemsOf(table.relation.schema), WEIGHTS.comment);
      this.add(table, stemsOf(table.relation.comment ?? ''), WEIGHTS.columnName);
      for (const field of table.fields) {
        const stems = stemsOf(field.name);
        const weight = isKeyField(table, field) ? WEIGHTS.comment : WEIGHTS.columnName;
        this.add(table, [...stems, stems.join('')], weight);
        this.add(
          table,
          stemsOf(`${field.column.comment ?? ''} ${field.column.labels?.join(' ') ?? ''}`),
          WEIGHTS.comment,
        );
      }
    }
  }

  private add(table: Table, stems: readonly string[], weight: number): void {
    for (const stem of stems) {
      const tables = this.weights.get(stem) ?? new Map<Table, number>();
      this.weights.set(stem, tables.set(table, Math.max(weight, tables.get(table) ?? 0)));
    }
  }
}

const indexes = new WeakMap<Outline, WordIndex>();

/** The question's words, and its runs of two and three words as names run them together. */
function termsOf(question: string): Set<string> {
  const stems = stemsOf(question);
  const runs = stems.flatMap((_, at) => [2, 3].map((length) => stems.slice(at, at + length).join('')));
  const bases = stems.flatMap((stem) =>
    /...(ed|ing)$/.test(stem) ? [stem.replace(/(ed|ing)$/, ''), stem.replace(/(ed|ing)$/, 'e')] : [],
  );
  return new Set([...stems, ...bases, ...runs].filter((term) => !isFunctionWord(term)));
}

function narrowed<Source extends Relation>(
  table: Table<Source>,
  terms: Set<string>,
  clues: readonly Clue[],
): Table<Source> {
  if (table.fields.length <= MAX_FIELDS) return table;
  const share = (text: string) =>
    stemsOf(text).filter((stem) => terms.has(stem)).length / Math.max(1, stemsOf(text).length);
  const worth = (field: Field) =>
    (clues.some((clue) => clue.field === field) || table.relation.primaryKey.includes(field.column.name) ? 4 : 0) +
    3 * Math.max(share(field.name), Number(terms.has(stemsOf(field.name).join('')))) +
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
export function chooseTables<Source extends Relation>(
  question: string,
  outline: Outline<Source>,
  clues: readonly Clue[],
  tokens: number,
): Outline<Source> {
  const index = indexes.get(outline) ?? new WordIndex(outline);
  indexes.set(outline, index);
  const terms = termsOf(question);
  const evidence = [...terms].flatMap((term) => {
    const tables = index.weights.get(term);
    return tables ? [{ tables, worth: Math.log(1 + outline.length / Math.sqrt(tables.size)) }] : [];
  });
  const chosen = new Map<Table, Table>();
  const scoreOf = (table: Table) => {
    const words = evidence.reduce((sum, { tables, worth }) => sum + worth * (tables.get(table) ?? 0), 0);
    const clue = clues.some((found) => found.table.name === table.name) ? WEIGHTS.clue : 0;
    const isNeighbour = index.graph.stepsFrom(table).some(({ to }) => chosen.has(to));
    return (words + clue) * (isNeighbour ? 2 : 1) + Number(isNeighbour);
  };
  const best = (tables: Iterable<Table>, count: number) =>
    [...new Set(tables)]
      .map((table) => ({ table, score: scoreOf(table) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .filter(({ score }) => score > 0)
      .map(({ table }) => table);

  const matching = best(outline, MAX_CANDIDATES);
  const passedOver = new Set<Table>();
  let left = tokens;
  while (left > 0 && passedOver.size < MAX_PASSED_OVER) {
    const neighbours = [...chosen.keys()].flatMap((table) => index.graph.stepsFrom(table).map(({ to }) => to));
    const [next] = best(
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
    for (const term of evidence) if ((term.tables.get(next) ?? 0) >= WEIGHTS.columnName) term.worth *= EXPLAINED;
  }
  // In the schema's order, so that questions which choose the same tables share the model's reading of them.
  return outline.flatMap((table) => (chosen.get(table) as Table<Source> | undefined) ?? []);
}
