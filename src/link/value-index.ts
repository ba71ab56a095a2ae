import type { Column, Relation } from '../catalog/relation.js';
import { codesOf } from '../prompt/codes.js';
import type { Outline, Table } from '../prompt/outline.js';
import type { LinkedValue } from '../prompt/render.js';
import { isFunctionWord, singular, stemsOf, wordsOf } from '../prompt/words.js';

export interface StoredValue {
  readonly column: string;
  readonly value: string;
  /** What people call it, where the value is a code. */
  readonly label?: string;
}

interface Phrase {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly key: string;
}

type Match = LinkedValue & { readonly phrase: Phrase };

const MAX_VALUE_WORDS = 7;
const MAX_LINKED_VALUES = 4;
const MIN_TYPO_LENGTH = 6;

/** Equal for texts that differ only in case, accents, punctuation, spacing or plurals. */
export function matchKey(text: string): string {
  return stemsOf(text).join('');
}

const endsOf = (key: string) => `${key[0]}${key.at(-1)}`;

/** Two letters swapped, or one dropped or added. A changed letter does not count: Iceland is not Ireland. */
function isTypo(typed: string, stored: string): boolean {
  if (Math.abs(typed.length - stored.length) > 1) return false;
  const [shorter, longer] = typed.length <= stored.length ? [typed, stored] : [stored, typed];
  let at = 0;
  while (at < shorter.length && shorter[at] === longer[at]) at++;
  if (shorter.length < longer.length) return shorter.slice(at) === longer.slice(at + 1);
  return (
    shorter[at] === longer[at + 1] && shorter[at + 1] === longer[at] && shorter.slice(at + 2) === longer.slice(at + 2)
  );
}

/** One relation's values, found by how people spell them. */
export class ValueIndex {
  private readonly byKey = new Map<string, StoredValue[]>();
  private readonly keysByEnds = new Map<string, string[]>();

  constructor(readonly values: readonly StoredValue[]) {
    for (const stored of values) {
      const key = matchKey(stored.label ?? stored.value);
      if (!/\p{L}/u.test(key) || this.byKey.get(key)?.push(stored)) continue;
      this.byKey.set(key, [stored]);
      if (!this.keysByEnds.get(endsOf(key))?.push(key)) this.keysByEnds.set(endsOf(key), [key]);
    }
  }

  spelledAs(key: string): readonly StoredValue[] {
    return this.byKey.get(key) ?? [];
  }

  mistypedAs(key: string): StoredValue[] {
    if (key.length < MIN_TYPO_LENGTH || /\d/.test(key)) return [];
    const near = this.keysByEnds.get(endsOf(key))?.filter((stored) => isTypo(key, stored)) ?? [];
    return near.flatMap((stored) => this.spelledAs(stored));
  }
}

/** The values that the catalog itself gives for a column. */
export function declaredValues(column: Column): StoredValue[] {
  const values = [...(column.labels ?? []).map((value) => ({ value })), ...codesOf(column)];
  return values.map((found) => ({ column: column.name, ...found }));
}

/** Runs of the question's words that could name a value. A short or common word must be written as a code is. */
export function phrasesOf(question: string): Phrase[] {
  const words = wordsOf(question);
  const stems = words.map(singular);
  const capitals = new Set(question.match(/\b[A-Z\d]+\b/g)?.map((word) => word.toLowerCase()));
  const isTelling = (word: string) =>
    word.length > 2 && !isFunctionWord(word) ? true : capitals.has(word) && word !== 'i' && word !== 'a';
  const phrases: Phrase[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(words.length, start + MAX_VALUE_WORDS); end++) {
      const run = words.slice(start, end);
      const isPriority = run.length === 1 && (run[0] === 'high' || run[0] === 'low');
      if (run.some(isTelling) || isPriority || (run.length > 1 && /\d/.test(run.join('')))) {
        phrases.push({ start, end, text: run.join(' '), key: stems.slice(start, end).join('') });
      }
    }
  }
  return phrases;
}

/** The ways that short runs of a question's words might be stored, for asking an index, which compares exactly. */
export function spellingsOf(question: string): string[] {
  const words = question.split(/\s+/).map((word) => word.replace(/^['"(]+|('s)?['"),.?!;:]*$/g, ''));
  const runs = words.flatMap((_, start) => [1, 2, 3].map((length) => words.slice(start, start + length)));
  const texts = runs.filter((run) => !isFunctionWord(run[0]!.toLowerCase())).map((run) => run.join(' '));
  const capitalised = (text: string) => text.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (first) => first.toUpperCase());
  return [...new Set(texts.flatMap((text) => [text, text.toLowerCase(), text.toUpperCase(), capitalised(text)]))];
}

const overlap = (a: Phrase, b: Phrase) => a.start < b.end && b.start < a.end;
const lengthOf = ({ start, end }: Phrase) => end - start;

/** The best few: each phrase gets a place before any gets a second, and one inside a longer match gets none. */
function bestMatches(matches: Match[], question: string): LinkedValue[] {
  const whole = matches.filter(
    ({ phrase }) =>
      !matches.some(
        (other) =>
          lengthOf(other.phrase) > lengthOf(phrase) &&
          other.phrase.start <= phrase.start &&
          other.phrase.end >= phrase.end,
      ),
  );
  const distinct = [...new Map(whole.map((m) => [`${m.table.name}.${m.field.name}=${m.value}`, m])).values()];
  const asked = new Set(stemsOf(question));
  const relevance = ({ table, field }: Match) =>
    stemsOf(`${table.name} ${field.name}`).filter((s) => asked.has(s)).length;
  const ranked = distinct.toSorted((a, b) => b.phrase.key.length - a.phrase.key.length || relevance(b) - relevance(a));
  const isFirst = (match: Match) => ranked.find(({ phrase }) => phrase === match.phrase) === match;
  const best = [...ranked.filter(isFirst), ...ranked.filter((match) => !isFirst(match))].slice(0, MAX_LINKED_VALUES);
  return best.map(({ table, field, value, mention }) => ({ table, field, value, mention }));
}

/** The stored values that a question mentions, despite case, plurals, spacing and small typos. */
export function matchValues<Source extends Relation>(
  question: string,
  outline: Outline<Source>,
  indexesOf: (table: Table<Source>) => readonly ValueIndex[],
): LinkedValue[] {
  const search = (phrases: Phrase[], find: (index: ValueIndex, key: string) => readonly StoredValue[]) => {
    const matches: Match[] = [];
    for (const table of outline) {
      for (const index of indexesOf(table)) {
        for (const phrase of phrases) {
          for (const { column, value } of find(index, phrase.key)) {
            const field = table.fields.find((shown) => shown.column.name === column);
            if (field) matches.push({ table, field, value, mention: phrase.text, phrase });
          }
        }
      }
    }
    return matches;
  };
  const phrases = phrasesOf(question);
  const exact = search(phrases, (index, key) => index.spelledAs(key));
  const unmatched = phrases.filter(
    (phrase) => !exact.some((match) => overlap(match.phrase, phrase) && lengthOf(match.phrase) >= lengthOf(phrase)),
  );
  const edgesAreTelling = ({ text }: Phrase) =>
    ![text.split(' ')[0]!, text.split(' ').at(-1)!].some((word) => word.length < 3 || isFunctionWord(word));
  const mistyped = search(unmatched.filter(edgesAreTelling), (index, key) => index.mistypedAs(key));
  return bestMatches([...exact, ...mistyped], question);
}
