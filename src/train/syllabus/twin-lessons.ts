import type { Outline, Table } from '../../prompt/outline.js';
import { stemsOf } from '../../prompt/words.js';
import type { Need } from '../examples/target.js';
import { Hidden } from '../examples/twins.js';
import type { Random } from '../random.js';
import type { GateLesson } from '../read-lessons.js';
import { lessonsAsAsked, unmetNeeds, type Site, type SiteQuestion } from './site.js';

/** Each round costs a reading of the schema. */
const TWINS_PER_ROUND = 24;
const MAX_HIDDEN = 12;
/** A round hides at most this share of the columns that the questions need, so that it still answers others. */
const HIDDEN_SHARE = 0.2;
const TRIES_PER_TWIN = 12;

/** The tables that could stand in for those of a question: their neighbours by key or by name. */
function surroundings(needs: readonly Need[], outline: Outline): Outline {
  const needed = needs.map(({ table }) => table);
  const stems = new Set(needed.flatMap(({ name }) => stemsOf(name)));
  const refers = (from: Table, to: Table) => from.keys.some((key) => key.to === to.name);
  return outline.filter(
    (table) =>
      needed.some((own) => refers(own, table) || refers(table, own)) ||
      stemsOf(table.name).some((stem) => stems.has(stem)),
  );
}

/** Hides a few things, and finds the questions that they leave unanswerable. */
function hideSome(site: Site, questions: readonly SiteQuestion[], wanted: number, random: Random) {
  const hidden = new Hidden();
  const hides = ({ question, needs = [] }: SiteQuestion, options: readonly Need[]) =>
    options.length > 0 && hidden.hideFrom(question, options, [], surroundings(needs, site.outline), random);
  const fields = new Set(questions.flatMap(({ needs = [] }) => needs.map(({ field }) => field)));
  const limit = Math.min(wanted, MAX_HIDDEN, Math.ceil(HIDDEN_SHARE * fields.size));

  const twins = new Set<SiteQuestion>();
  for (const question of questions)
    if (twins.size < limit && hides(question, question.needs ?? [])) twins.add(question);
  const outline = hidden.apply(site.outline);
  // Hiding again what is already gone changes nothing, and tells whether this question too has no stand-in for it.
  for (const question of questions) {
    if (twins.size < wanted && hides(question, unmetNeeds(question, outline))) twins.add(question);
  }
  return { outline, twins: [...twins] };
}

/**
 * Up to `count` twins, each a good question asked of the schema without something that it needs, and as many good
 * questions of the same schemas. A twin is answered in the next round if it can be, so its words tell nothing.
 */
export async function twinLessons(
  site: Site,
  good: readonly SiteQuestion[],
  count: number,
  random: Random,
): Promise<GateLesson[]> {
  const lessons: GateLesson[] = [];
  let earlier: SiteQuestion[] = [];
  for (let left = count; left > 0; left -= TWINS_PER_ROUND) {
    const wanted = Math.min(left, TWINS_PER_ROUND);
    const candidates = random.shuffled(good).slice(0, TRIES_PER_TWIN * wanted);
    const { outline, twins } = hideSome(site, candidates, wanted, random);
    const answered = [...new Set([...earlier, ...candidates])]
      .filter((question) => unmetNeeds(question, outline).length === 0)
      .slice(0, twins.length);
    const refused = twins.map(({ question }) => ({ question, kind: 'missing_data' as const }));
    lessons.push(...(await lessonsAsAsked({ ...site, outline }, [...answered, ...refused])));
    earlier = twins;
  }
  return lessons;
}
