import { distance } from 'fastest-levenshtein';
import type { PgError } from '../db/pg-error.js';
import { labelCodesHint, needsLabels } from '../prompt/codes.js';
import type { Outline, Table } from '../prompt/outline.js';
import type { RefusalKind } from '../prompt/prompt.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { isFunctionWord, mentions, singular, stemsOf, wordsOf } from '../prompt/words.js';
import { unanswerable } from './errors.js';

const MAX_LISTED = 5;
const SEE_EXAMPLES = 'For questions that work, run: SELECT * FROM ask_examples()';

const ADVICE: Partial<Record<RefusalKind, string>> = {
  ambiguous: 'Ask the whole question: ASK does not remember the one before.',
  subjective: 'Name the measure to rank by.',
  not_sql: 'Ask for the figures behind it.',
  write: 'Use plain SQL to change data.',
  language: 'Ask in English.',
};

const tableStems = new WeakMap<Table, Set<string>>();

function stemsIn(table: Table): Set<string> {
  const known = tableStems.get(table);
  if (known) return known;
  const texts = table.fields.flatMap(({ name, column }) => [name, column.comment, ...(column.labels ?? [])]);
  const stems = new Set(stemsOf([table.name, table.relation.comment, ...texts].join(' ')));
  tableStems.set(table, stems);
  return stems;
}

/** The question's words that no name, comment, stored value or glossary entry accounts for. */
function unsupportedWords({ text, outline, values, glossary }: LinkedQuestion): string[] {
  const linked = new Set(stemsOf([...values.map(({ mention }) => mention), ...glossary].join(' ')));
  const isSupported = (stem: string) => linked.has(stem) || outline.some((table) => stemsIn(table).has(stem));
  return [...new Set(wordsOf(text))].filter(
    (word) => !isFunctionWord(word) && !/\d/.test(word) && !isSupported(singular(word)),
  );
}

/** Columns spelt like an unsupported word come first, then those of the tables that the question names. */
function nearestColumns(text: string, words: readonly string[], outline: Outline): string[] {
  const asked = new Set(stemsOf(text));
  const wanted = words.slice(0, MAX_LISTED).map(singular);
  const likeness = (stem: string) =>
    Math.max(0, ...wanted.map((word) => 1 - distance(word, stem) / Math.max(word.length, stem.length)));
  const scored = outline.flatMap(({ name, relation, fields }) => {
    const isNamed = stemsOf(name).some((stem) => asked.has(stem));
    return fields.flatMap((field) => {
      if (/(^|_)id$/.test(field.name)) return [];
      const spelling = Math.max(...field.name.split('_').map(likeness));
      return [
        {
          name: `${relation.name}.${field.column.name}`,
          score: (spelling > 0.6 ? 2 * spelling : spelling / 4) + Number(isNamed),
        },
      ];
    });
  });
  return scored
    .filter(({ score }) => score >= 1)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_LISTED)
    .map(({ name }) => name);
}

/** Where a word that nothing supports may be what an integer code of a table in the question stands for. */
export function labellingHint(question: LinkedQuestion): string | undefined {
  const named = question.outline.filter(({ name }) => mentions(question.text, name));
  const table = named.find(({ relation }) => relation.columns.some(needsLabels));
  if (!table || unsupportedWords(question).length === 0) return undefined;
  return labelCodesHint(table.relation, table.relation.columns.find(needsLabels)!);
}

/** Built from the role's own outline alone, so what is hidden and what is absent read the same. */
export function refusalOf(question: LinkedQuestion, kind: RefusalKind, evidence: string): PgError {
  const words = kind === 'missing_data' || kind === 'off_topic' ? unsupportedWords(question) : [];
  const quoted = words.slice(0, MAX_LISTED).map((word) => `"${word}"`);
  const unsupported = quoted.length > 0 ? `Nothing you can see matches ${quoted.join(', ')}. ` : '';
  const nearest = kind === 'missing_data' ? nearestColumns(question.text, words, question.outline) : [];
  const advice = nearest.length > 0 ? `The nearest columns are ${nearest.join(', ')}.` : ADVICE[kind];
  return unanswerable(
    kind,
    unsupported + evidence,
    [advice, kind === 'missing_data' && labellingHint(question), SEE_EXAMPLES].filter(Boolean).join(' '),
  );
}
