import type { Node, SelectStmt } from '@pgsql/types';
import type { Config } from '../config/config.js';
import { PgError } from '../db/pg-error.js';
import { guardSelect } from '../guard/select.js';
import type { KnownRelation } from '../link/annotate.js';
import { matchKey } from '../link/value-index.js';
import { comparisonsOf, isEquality, type Comparison } from '../mend/comparisons.js';
import { realField } from '../mend/real-names.js';
import type { Scope } from '../mend/scopes.js';
import { functionOf, numberOf, textConstant, textOf } from '../sql/expressions.js';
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

/** Matching takes time that grows as a power of this. */
const MAX_TEXT_SLOTS = 3;

const MEANINGFUL =
  /\$?(?:\d+|(?<!\S)(?=\.\d))(?:\.\d+)?(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+|[\p{S}%*/#&]|!(?==)|(?<!\S)-|-(?![\p{L}\p{N}])/gu;

/** Without case and punctuation. Signs that change a meaning, such as < or -, stay. */
export function normalised(question: string): string {
  return (question.toLowerCase().match(MEANINGFUL) ?? []).join(' ');
}

const hasOnce = (text: string, words: string) => words !== '' && ` ${text} `.split(` ${words} `).length === 2;

const wordsFor = (constant: Node) => normalised(String(textOf(constant) ?? numberOf(constant) ?? ''));

/** The query's constants, less those that say how to show rows: positions in ORDER BY and GROUP BY, and decimal places. */
function valuesIn(select: SelectStmt, scopes: readonly Scope[]): Node[] {
  const roundings = findNodes(select, 'FuncCall').filter((call) => functionOf(call) === 'round');
  const layout = new Set([
    ...findNodes(select, 'SortBy').map(({ SortBy: sort }) => sort.node),
    ...scopes.flatMap((scope) => scope.select.groupClause ?? []),
    ...roundings.map(({ FuncCall: call }) => call.args?.[1]),
  ]);
  return findNodes(select, 'A_Const').filter((constant) => !layout.has(constant));
}

/** Whether another constant repeats this one, or was worked out from it, as 2025 is in `>= 2024 AND < 2025`. */
function hasDependant(constant: Node, values: readonly Node[]): boolean {
  const number = numberOf(constant);
  const related = [wordsFor(constant), ...(number === undefined ? [] : [number - 1, number + 1])];
  const others = values.filter((other) => other !== constant).map((other) => ` ${wordsFor(other)} `);
  return related.some((words) => others.some((other) => other.includes(` ${words} `)));
}

function slotsOf(question: string, select: SelectStmt, inquiry: Inquiry): Slot[] {
  const scopes = realScopes(select, inquiry);
  const equalities = scopes.flatMap((scope) => comparisonsOf(scope, realField)).filter(isEquality);
  const values = valuesIn(select, scopes);
  const slots = values
    .map((constant) => ({ constant, words: wordsFor(constant) }))
    .filter(({ constant, words }) => hasOnce(question, words) && !hasDependant(constant, values));
  const texts = slots.flatMap((slot) => {
    const comparison = equalities.find(({ constant }) => constant === slot.constant);
    return comparison && textOf(slot.constant) ? [{ ...slot, comparison }] : [];
  });
  return [...slots.filter(({ constant }) => numberOf(constant) !== undefined), ...texts.slice(0, MAX_TEXT_SLOTS)];
}

const escaped = (words: string) => words.replace(/[$+*^|.]/g, '\\$&');

/** Matches the question with anything in its slots, as the groups `slot0`, `slot1` and so on. */
function patternOf(question: string, slots: readonly Slot[]): RegExp {
  let pattern = ` ${escaped(question)} `;
  for (const [at, { words, comparison }] of slots.entries()) {
    pattern = pattern.replace(` ${escaped(words)} `, ` (?<slot${at}>${comparison ? '.{1,60}?' : NUMBER}) `);
  }
  return new RegExp(`^${pattern}$`, 'u');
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
  const groups = patternOf(question, slots).exec(` ${normalised(inquiry.question.text)} `)?.groups;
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
  const similar = entries.filter((entry) => !isSame(entry) && mayMatch(entry, asked));
  for (const entry of [...entries.filter(isSame), ...similar]) {
    const select = visibleQuery(entry, inquiry);
    const match = select && (isSame(entry) ? select : await withAskedValues(entry, select, inquiry));
    if (match) return match;
  }
  return undefined;
}
