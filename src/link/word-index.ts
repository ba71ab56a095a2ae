import { mapInSlices } from '../catalog/slices.js';
import { JoinGraph } from '../prompt/join-graph.js';
import { isKeyField, type Outline, type Table } from '../prompt/outline.js';
import { isFunctionWord, stemsOf } from '../prompt/words.js';

export const COLUMN_WEIGHT = 1;
const TABLE_WEIGHT = 3;
const COMMENT_WEIGHT = 0.5;
const ABBREVIATION_LIKENESS = 0.5;

/** A word of the schema that a question uses, and how strongly it points to each table. */
export interface Term {
  readonly term: string;
  readonly tables: ReadonlyMap<Table, number>;
  /** 1 for the word itself, less for an abbreviation of it. */
  readonly likeness: number;
}

const rootOf = (stem: string) => stem.replace(/(?<=...)(ing|ed|e)$/, '').replace(/(?<=..)(.)\1$/, '$1');

/** The same for "parked", "parking" and "parks". */
export function rootsOf(text: string): string[] {
  return stemsOf(text).map(rootOf);
}

/** `cust` for customer, or `tkt` for ticket. */
function abbreviates(short: string, word: string): boolean {
  if (short.length < 3 || short.length > 5 || short.length >= word.length || word.length > 20) return false;
  return (
    word.startsWith(short) || (/^.[b-df-hj-np-tv-z]+$/.test(short) && new RegExp([...short].join('.*'), 'u').test(word))
  );
}

/** Which tables each word of a schema points to. */
export class WordIndex {
  private readonly weights = new Map<string, Map<Table, number>>();
  private readonly wordsByInitial = new Map<string, string[]>();

  private constructor(readonly graph: JoinGraph) {}

  static async of(outline: Outline): Promise<WordIndex> {
    const index = new WordIndex(new JoinGraph(outline));
    await mapInSlices(outline, (table) => index.addTable(table));
    return index;
  }

  /** Finds the question's words, its runs of words as names run them together, and abbreviations of words not found. */
  search(question: string): Term[] {
    const stems = stemsOf(question);
    const words = stems.filter((stem) => !isFunctionWord(stem));
    const runs = stems.flatMap((_, at) =>
      [2, 3].map((length) =>
        stems
          .slice(at, at + length)
          .map(rootOf)
          .join(''),
      ),
    );
    const shortened = words.flatMap(
      (word) => this.wordsByInitial.get(word[0]!)?.filter((short) => abbreviates(short, word)) ?? [],
    );
    const likenesses = new Map([
      ...shortened.map((term) => [term, ABBREVIATION_LIKENESS] as const),
      ...[...words.map(rootOf), ...runs].map((term) => [term, 1] as const),
    ]);
    return [...likenesses].flatMap(([term, likeness]) => {
      const tables = this.weights.get(term);
      return tables && !isFunctionWord(term) ? [{ term, tables, likeness }] : [];
    });
  }

  private addTable(table: Table): void {
    const { schema, comment } = table.relation;
    const nameRoots = rootsOf(table.name);
    // "release" is all of the name `release`, and a third of `release_group_alias`.
    this.add(table, nameRoots, TABLE_WEIGHT / nameRoots.length);
    this.add(table, [nameRoots.join('')], TABLE_WEIGHT);
    this.add(table, rootsOf(schema), COMMENT_WEIGHT);
    this.add(table, rootsOf(comment ?? ''), COLUMN_WEIGHT);
    for (const field of table.fields) {
      const roots = rootsOf(field.name);
      this.add(table, [...roots, roots.join('')], isKeyField(table, field) ? COMMENT_WEIGHT : COLUMN_WEIGHT);
      this.add(table, rootsOf([field.column.comment, ...(field.column.labels ?? [])].join(' ')), COMMENT_WEIGHT);
    }
  }

  private add(table: Table, words: readonly string[], weight: number): void {
    for (const word of words) {
      const tables = this.weights.get(word) ?? new Map<Table, number>();
      if (tables.size === 0 && !this.wordsByInitial.get(word[0]!)?.push(word))
        this.wordsByInitial.set(word[0]!, [word]);
      this.weights.set(word, tables.set(table, Math.max(weight, tables.get(table) ?? 0)));
    }
  }
}
