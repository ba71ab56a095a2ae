import type { Node, SelectStmt } from '@pgsql/types';
import type { Config } from '../config/config.js';
import { PgError } from '../db/pg-error.js';
import { guardSelect } from '../guard/select.js';
import type { KnownRelation } from '../link/annotate.js';
import { matchKey } from '../link/value-index.js';
import { comparisonsOf, isEquality, type Comparison } from '../mend/comparisons.js';
import { realField } from '../mend/real-names.js';
import { numberOf, textConstant, textOf } from '../sql/expressions.js';
import { parseExpression, parseSelect, SqlSyntaxError } from '../sql/parse.js';
import { findNodes, replaceNode } from '../sql/tree.js';
import type { Inquiry } from './inquiry.js';
import { realScopes } from './query.js';

type Entry = Config['verified'][number];

/** A constant of the query that its question spells out, so that another value may take its place. */
interface Slot {
  readonly words: string;
  readonly constant: Node;
  /** For a text: the column that must hold the new value. */
  readonly comparison?: Comparison;
}

const NUMBER = String.raw`\d+(?:\.\d+)?`;

const MEANINGFUL =
  /\$?(?:\d+|(?<!\S)(?=\.\d))(?:\.\d+)?(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+|[\p{S}%*/#&]|!(?==)|(?<!\S)-/gu;

/** Without case and punctuation. Signs that change a meaning, such as < or -, stay. */
export function normalised(question: string): string {
  return (question.toLowerCase().match(MEANINGFUL) ?? []).join(' ');
}

const hasOnce = (text: string, words: string) => words !== '' && ` ${text} `.split(` ${words} `).length === 2;

function slotsOf(question: string, select: SelectStmt, inquiry: Inquiry): Slot[] {
  const constants = findNodes(select, 'A_Const');
  const comparisons = realScopes(select, inquiry).flatMap((scope) => comparisonsOf(scope, realField));
  const positions = findNodes(select, 'SortBy')
    .map(({ SortBy: sort }): unknown => sort.node)
    .concat(select.groupClause ?? []);
  const values = constants.filter((constant) => !positions.includes(constant));
  const wordsFor = (constant: Node) => normalised(String(textOf(constant) ?? numberOf(constant) ?? ''));
  return values.flatMap((constant): Slot[] => {
    const words = wordsFor(constant);
    // A value that stands twice in the query may mean something else in one of the places.
    if (
      !hasOnce(question, words) ||
      values.some((other) => other !== constant && ` ${wordsFor(other)} `.includes(` ${words} `))
    )
      return [];
    if (numberOf(constant) !== undefined) return [{ words, constant }];
    const comparison = comparisons.find((found) => found.constant === constant && isEquality(found));
    return comparison ? [{ words, constant, comparison }] : [];
  });
}

/** A text counts as a value only if the column holds it. Anything else could be an added condition. */
async function constantFor({ comparison }: Slot, words: string, { stored }: Inquiry): Promise<Node | undefined> {
  if (!comparison) return parseExpression(words);
  const relation = comparison.source.table!.relation as KnownRelation;
  const { column } = comparison.field;
  const { index } = await stored.sample(relation);
  const sampled = index
    .spelledAs(matchKey(words))
    .find((found) => found.column === column.name && normalised(found.value) === words);
  const value = sampled?.value ?? (await stored.spelling(relation, column, words));
  return typeof value === 'string' ? textConstant(value) : undefined;
}

/** The entry's query with the asked question's values, if the two questions differ in nothing else. */
async function withAskedValues(entry: Entry, select: SelectStmt, inquiry: Inquiry): Promise<SelectStmt | undefined> {
  const question = normalised(entry.question);
  const slots = slotsOf(question, select, inquiry);
  const pattern = slots.reduce(
    (text, { words, comparison }, at) =>
      text.replace(` ${words} `, ` (?<slot${at}>${comparison ? '.{1,60}?' : NUMBER}) `),
    ` ${question} `.replace(/[$+*^|]/g, '\\$&'),
  );
  const groups = new RegExp(`^${pattern}$`, 'u').exec(` ${normalised(inquiry.question.text)} `)?.groups;
  if (!groups) return undefined;
  for (const [at, slot] of slots.entries()) {
    const words = groups[`slot${at}`];
    if (words === undefined || words === slot.words) continue;
    const constant = await constantFor(slot, words, inquiry);
    if (!constant) return undefined;
    replaceNode(slot.constant, constant);
  }
  return select;
}

/** Undefined where the query touches what the role cannot see: for that role the entry does not exist. */
export function visibleQuery({ sql }: Entry, { access }: Pick<Inquiry, 'access'>): SelectStmt | undefined {
  try {
    const select = parseSelect(sql);
    guardSelect(select, access, { parameters: Number.MAX_SAFE_INTEGER });
    return select;
  } catch (error) {
    if (error instanceof PgError || error instanceof SqlSyntaxError) return undefined;
    throw error;
  }
}

/** Whether two questions could differ only in values, which spares parsing most entries. */
function mayMatch(entry: Entry, asked: string): boolean {
  const askedWords = new Set(asked.split(' '));
  const sql = normalised(entry.sql).split(' ');
  return normalised(entry.question)
    .split(' ')
    .every((word) => askedWords.has(word) || sql.includes(word));
}

/** The query of the first entry that the question matches: word for word, or else with other values in the same places. */
export async function matchVerified(entries: readonly Entry[], inquiry: Inquiry): Promise<SelectStmt | undefined> {
  const asked = normalised(inquiry.question.text);
  const isSame = (entry: Entry) => normalised(entry.question) === asked;
  for (const entry of [
    ...entries.filter(isSame),
    ...entries.filter((other) => !isSame(other) && mayMatch(other, asked)),
  ]) {
    const select = visibleQuery(entry, inquiry);
    const match = select && (isSame(entry) ? select : await withAskedValues(entry, select, inquiry));
    if (match) return match;
  }
  return undefined;
}
