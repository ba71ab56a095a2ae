import type { BadQuestion } from '../examples/subject.js';
import type { Random } from '../random.js';
import { exerciseCount, type GateLesson } from '../read-lessons.js';
import { lessonsAsAsked, type Site, type SiteQuestion } from './site.js';
import { twinLessons } from './twin-lessons.js';
import { badQuestions, goodQuestions, splitByColumn, splitByWording, topicsOf, type Split } from './written.js';

export interface SiteSources {
  /** The DBA's own questions. */
  readonly given: readonly SiteQuestion[];
  readonly strays: Split<readonly BadQuestion[]>;
  /** About how many examples to fit to. */
  readonly count: number;
}

/** More questions are written than are used, since few of them become twins of any one thing hidden. */
const WRITTEN_PER_EXAMPLE = 3;
const HELD_OUT_PER_EXAMPLE = 0.25;
const FEWEST_HELD_OUT = 40;
/** Of the written examples, this share is refusals other than twins. As many good questions go with them. */
const OTHER_REFUSALS = 0.17;

async function givenLessons(
  site: Site,
  questions: readonly SiteQuestion[],
  strays: readonly BadQuestion[],
  count: number,
  random: Random,
): Promise<GateLesson[]> {
  const asked = random.shuffled(questions).slice(0, count / 2);
  const good = asked.filter(({ kind }) => !kind);
  const withSql = good.filter(({ needs }) => needs);
  // Good questions alone would give nothing to tell them from.
  const borrowed = asked.length > good.length ? [] : random.shuffled(strays).slice(0, Math.ceil(good.length / 3));
  return [
    ...(await lessonsAsAsked(site, [...asked, ...borrowed])),
    ...(await twinLessons(site, withSql, Math.floor(withSql.length / 3), random)),
  ];
}

/** Lessons on the site's own schema, from the DBA's questions and from written ones. */
export async function siteLessons(
  site: Site,
  { given, strays, count }: SiteSources,
  random: Random,
): Promise<Split<{ given: GateLesson[]; written: GateLesson[] }>> {
  const topics = await topicsOf(site);
  const good = splitByColumn(goodQuestions(topics, WRITTEN_PER_EXAMPLE * count, random));
  const theirs = splitByWording(given);

  const writtenLessons = async (side: keyof Split<unknown>, size: number) => {
    const refusals = Math.ceil(OTHER_REFUSALS * size);
    const borrowed = random.shuffled(strays[side]).slice(0, refusals / 2);
    const bad = [...borrowed, ...badQuestions(topics, refusals - borrowed.length, random)];
    return [
      ...(await lessonsAsAsked(site, [...random.shuffled(good[side]).slice(0, refusals), ...bad])),
      ...(await twinLessons(site, good[side], Math.ceil(size / 2) - refusals, random)),
    ];
  };

  const heldOutCount = Math.max(FEWEST_HELD_OUT, HELD_OUT_PER_EXAMPLE * count);
  const taught = await givenLessons(site, theirs.training, strays.training, 0.7 * count, random);
  return {
    training: { given: taught, written: await writtenLessons('training', count - exerciseCount(taught)) },
    heldOut: {
      given: await givenLessons(site, theirs.heldOut, strays.heldOut, heldOutCount, random),
      written: await writtenLessons('heldOut', heldOutCount),
    },
  };
}
