import type { KnownRelation } from '../link/annotate.js';
import type { StoredValues } from '../link/stored-values.js';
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

async function checkLiteral(
  comparison: Comparison,
  written: string,
  question: LinkedQuestion,
  stored: StoredValues,
): Promise<Doubt[]> {
  const { source, field, constant } = comparison;
  const relation = source.table!.relation as KnownRelation;
  const { column } = field;
  const place = `"${relation.name}.${column.name}"`;
  const { index, wholeRows } = await stored.sample(relation);
  const linked = question.values.filter(({ value, mention }) =>
    [value, mention].map(matchKey).includes(matchKey(written)),
  );
  const known = [
    ...linked.filter((found) => found.field === field),
    ...index.spelledAs(matchKey(written)).filter((found) => found.column === column.name),
  ].map(({ value }) => value);
  const isAsked = linked.length > 0 || mentions([question.text, ...question.glossary].join(' '), written);

  const spelling = known.includes(written) ? written : (known[0] ?? (await stored.spelling(relation, column, written)));
  if (typeof spelling === 'string') {
    replaceNode(constant, textConstant(spelling));
    const factor = isHintedAt(spelling, question.text) ? 0.9 : 0.5;
    return isAsked ? [] : [{ factor, reason: `The question does not mention ${quoteLiteral(spelling)}.` }];
  }
  if (!isAsked)
    return [{ factor: 0.05, reason: `${quoteLiteral(written)} is neither in the question nor in ${place}.` }];
  if (wholeRows === 0) return [];
  if (spelling === undefined)
    return [{ factor: 0.8, reason: `Looking for ${quoteLiteral(written)} in ${place} took too long.` }];

  // An empty result may be the true one, but more often the column says the same thing in another way.
  const others = [
    ...new Set(index.values.filter((found) => found.column === column.name).map(({ value }) => quoteLiteral(value))),
  ];
  const hint =
    wholeRows && others.length > 0 && others.length <= MAX_LISTED_VALUES
      ? `Ask for one of ${others.join(', ')}.`
      : undefined;
  return [{ factor: linked.length > 0 ? 0.05 : 0.3, reason: `No row has ${quoteLiteral(written)} in ${place}.`, hint }];
}

/** Gives each text in the query its stored spelling, and doubts one that is not stored or was not asked for. */
export async function checkLiterals(
  comparisons: readonly Comparison[],
  question: LinkedQuestion,
  stored: StoredValues,
): Promise<Doubt[]> {
  const doubts: Doubt[] = [];
  for (const comparison of comparisons.filter(isEquality)) {
    const written = textOf(comparison.constant);
    const { family } = comparison.field.column;
    if (written && (family === 'text' || family === 'enum'))
      doubts.push(...(await checkLiteral(comparison, written, question, stored)));
  }
  return doubts;
}
