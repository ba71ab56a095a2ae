import type { Outline } from '../prompt/outline.js';
import { estimateTokens, type LinkedQuestion, type LinkedValue } from '../prompt/render.js';
import { mentions } from '../prompt/words.js';
import type { KnownRelation } from './annotate.js';
import { chooseTables } from './choose-tables.js';
import { definitionsFor } from './glossary.js';
import type { StoredValues } from './stored-values.js';
import { matchValues, type ValueIndex } from './value-index.js';

/** A schema of up to this many tokens is shown whole, and so read once for all questions. */
export const SCHEMA_TOKEN_BUDGET = 1000;
/** A larger one is cut for each question, which then pays to read what is left. */
const CUT_SCHEMA_TOKENS = 450;

export function fitsThePrompt(outline: Outline, budget = SCHEMA_TOKEN_BUDGET): boolean {
  let tokens = 0;
  return outline.every((table) => (tokens += estimateTokens(table)) <= budget);
}

async function findValues(text: string, outline: Outline<KnownRelation>, stored: StoredValues): Promise<LinkedValue[]> {
  const indexes = new Map<KnownRelation, ValueIndex[]>();
  for (const { relation } of outline) indexes.set(relation, await stored.indexesFor(relation, text));
  return matchValues(text, outline, ({ relation }) => indexes.get(relation)!);
}

/** Of tables that share a name, only the one whose schema the question names, if it names one. */
function withoutRivals(text: string, outline: Outline<KnownRelation>): Outline<KnownRelation> {
  const named = outline.filter(({ relation }) => relation.schema !== 'public' && mentions(text, relation.schema));
  const names = new Set(named.map(({ relation }) => relation.name));
  return outline.filter((table) => !names.has(table.relation.name) || named.includes(table));
}

/** Finds the tables, stored values and glossary entries that a question needs. `budget` is for a larger model. */
export async function linkQuestion(
  text: string,
  whole: Outline<KnownRelation>,
  glossary: Record<string, string>,
  stored: StoredValues,
  budget?: number,
): Promise<LinkedQuestion<KnownRelation>> {
  const definitions = definitionsFor(text, glossary, whole);
  const lines = definitions.map(({ line }) => line);
  if (fitsThePrompt(whole, budget)) {
    const outline = withoutRivals(text, whole);
    return { text, outline, values: await findValues(text, outline, stored), glossary: lines };
  }

  const words = [text, ...lines].join(' ');
  const defined = definitions.flatMap(({ tables }) => tables.map((table) => ({ table })));
  const holding = (await stored.likelyHolders(whole, text)).map((table) => ({ table }));
  // Values are looked up in more tables than will be shown, since a value can be all that points to its table.
  const shortlist = (await chooseTables(words, whole, [...defined, ...holding], budget ?? 3 * CUT_SCHEMA_TOKENS)).map(
    ({ name }) => name,
  );
  const found = await findValues(
    text,
    whole.filter(({ name }) => shortlist.includes(name)),
    stored,
  );
  const chosen = await chooseTables(words, whole, [...defined, ...found], budget ?? CUT_SCHEMA_TOKENS);
  const outline = withoutRivals(text, chosen);
  const values = found.filter(({ field }) => outline.some(({ fields }) => fields.includes(field)));
  return { text, outline, values, glossary: lines };
}
