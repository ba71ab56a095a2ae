import type { Column } from '../catalog/relation.js';
import type { KnownRelation } from '../link/annotate.js';
import type { Sample, StoredValues } from '../link/stored-values.js';
import { matchKey } from '../link/value-index.js';
import { isEquality, type Comparison } from '../mend/comparisons.js';
import type { Doubt } from '../mend/doubt.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { isFunctionWord, mentions, wordsOf } from '../prompt/words.js';
import { textConstant, textOf } from '../sql/expressions.js';
import { quoteLiteral } from '../sql/print.js';
import { replaceNode } from '../sql/tree.js';

const MAX_LISTED_VALUES = 8;

/** "French" for France, or "female" for F. A yes or no needs no word of its own. */
function isHintedAt(value: string, text: string): boolean {
  const key = matchKey(value);
  const start = key.slice(0, key.length > 5 ? 4 : 2);
  const words = wordsOf(text).filter((word) => !isFunctionWord(word));
  return /^(y|n|t|f|yes|no|true|false)$/.test(key) || words.some((word) => word.startsWith(start));
}

/** What `matchKey` drops though it tells values apart: the signs of C++ and AB-, and the point of v1.5. */
function signsOf(text: string): string {
  return text.match(/[+#](?!\d)|(?<=\S)-(?!\S)|(?<=\d)\.(?=\d)/g)?.join('') ?? '';
}

/** The words of the question that match a value, as they were typed. */
function typedForms(value: string, text: string): string[] {
  const words = text.match(/[\p{L}\p{N}](?:[^\s'",;:?!()]*[^\s'",;:?!().])?/gu) ?? [];
  return words.filter((word) => matchKey(word) === matchKey(value));
}

/** Doubts a stored value where the question typed another, or where the column spells the same one in other ways too. */
function doubtSpelling(value: string, alike: readonly string[], text: string, place: string): Doubt[] {
  const typed = typedForms(value, text);
  const sameLetters = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
  const isTyped = (stored: string) => typed.some((word) => sameLetters(word, stored));
  const hasOtherSigns = typed.length > 0 && typed.every((word) => signsOf(word) !== signsOf(value));
  if (hasOtherSigns || (!isTyped(value) && alike.some(isTyped))) {
    return [{ factor: 0.05, reason: `The question has "${typed[0]}", and the query ${quoteLiteral(value)}.` }];
  }
  const lettersOf = (stored: string) => wordsOf(stored).join('') + signsOf(stored);
  const twin = alike.find((other) => other !== value && lettersOf(other) === lettersOf(value));
  return twin ? [{ factor: 0.3, reason: `${place} has ${quoteLiteral(twin)} as well as ${quoteLiteral(value)}.` }] : [];
}

function choicesHint({ index, wholeRows }: Sample, column: Column): string | undefined {
  const choices = new Set(index.values.filter((found) => found.column === column.name).map(({ value }) => value));
  const areFew = wholeRows && choices.size > 0 && choices.size <= MAX_LISTED_VALUES;
  return areFew ? `Ask for one of ${[...choices].map((value) => quoteLiteral(value)).join(', ')}.` : undefined;
}

async function checkLiteral(
  { source, field, constant }: Comparison,
  compared: readonly (string | undefined)[],
  question: LinkedQuestion,
  stored: StoredValues,
): Promise<Doubt[]> {
  const written = textOf(constant)!;
  const key = matchKey(written);
  const relation = source.table!.relation as KnownRelation;
  const { column } = field;
  const place = `"${relation.name}.${column.name}"`;
  const sample = await stored.sample(relation);
  const linked = question.values.filter(({ value, mention }) => [value, mention].map(matchKey).includes(key));
  const alike = [
    ...linked.filter((found) => found.field === field),
    ...sample.index.spelledAs(key).filter((found) => found.column === column.name),
  ].map(({ value }) => value);
  const isAsked = linked.length > 0 || mentions([question.text, ...question.glossary].join(' '), written);

  const known = alike.includes(written) ? written : alike.find((value) => signsOf(value) === signsOf(written));
  const spelling = known ?? (await stored.spelling(relation, column, written));
  if (typeof spelling === 'string') {
    replaceNode(constant, textConstant(spelling));
    const rivals = alike.filter((value) => !compared.includes(value));
    if (isAsked) return doubtSpelling(spelling, rivals, question.text, place);
    const factor = isHintedAt(spelling, question.text) ? 0.9 : 0.5;
    return [{ factor, reason: `The question does not mention ${quoteLiteral(spelling)}.` }];
  }
  const literal = quoteLiteral(written);
  if (!isAsked) return [{ factor: 0.05, reason: `${literal} is neither in the question nor in ${place}.` }];
  if (sample.wholeRows === 0) return [];
  if (spelling === undefined) return [{ factor: 0.8, reason: `Looking for ${literal} in ${place} took too long.` }];

  // An empty result may be the true one, but more often the column says the same thing in another way.
  const reason = `No row has ${literal} in ${place}.`;
  return [{ factor: linked.length > 0 ? 0.05 : 0.3, reason, hint: choicesHint(sample, column) }];
}

/** Gives each text in the query its stored spelling, and doubts one that is not stored or was not asked for. */
export async function checkLiterals(
  comparisons: readonly Comparison[],
  question: LinkedQuestion,
  stored: StoredValues,
): Promise<Doubt[]> {
  const texts = comparisons
    .filter(isEquality)
    .filter(({ constant, field }) => textOf(constant) && ['text', 'enum'].includes(field.column.family));
  const compared = texts.map(({ constant }) => textOf(constant));
  const doubts: Doubt[] = [];
  for (const comparison of texts) doubts.push(...(await checkLiteral(comparison, compared, question, stored)));
  return doubts;
}

/** Says which words of the question were taken for a stored value that is spelt otherwise. */
export function respellingNotes(comparisons: readonly Comparison[], { text, values }: LinkedQuestion): string[] {
  const compared = new Set(comparisons.map(({ constant }) => textOf(constant)));
  return values
    .filter(
      ({ value, mention }) => compared.has(value) && matchKey(value) !== matchKey(mention) && !mentions(text, value),
    )
    .map(({ value, mention }) => `"${mention}" was read as ${quoteLiteral(value)}.`);
}
