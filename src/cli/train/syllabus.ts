import type { Config } from '../../config/config.js';
import { pgSession } from '../../db/pg-session.js';
import type { LabelledQuestion } from '../../eval/questions.js';
import { fitsThePrompt } from '../../link/link.js';
import { Random } from '../../train/random.js';
import { exerciseCount, type GateLesson } from '../../train/read-lessons.js';
import { CORPUS_FILES, corpusLessons, partOfCorpus, readCorpus, strayQuestions } from '../../train/syllabus/corpus.js';
import { givenQuestions, type GivenQuestions } from '../../train/syllabus/given.js';
import { siteLessons } from '../../train/syllabus/site-lessons.js';
import { openSite } from '../../train/syllabus/site.js';
import { connectTo, withClient } from '../connect.js';
import { withDatabases } from '../score.js';
import { counted, printable } from '../terminal.js';

/** Held-out lessons. */
export interface Exam {
  readonly name: string;
  readonly lessons: readonly GateLesson[];
  /** Templates are easier than real questions, so they would set a threshold too high. */
  readonly setsThreshold: boolean;
}

export interface Syllabus {
  readonly lessons: readonly GateLesson[];
  readonly exams: readonly Exam[];
}

/** A schema past the prompt's budget is read afresh for every question, so fewer fit in the same time. */
const DEFAULT_EXAMPLES = { whole: 5000, cut: 1200 };
const LEFT_OUT_SHOWN = 5;

function reportLeftOut({ leftOut }: GivenQuestions): void {
  if (leftOut.length === 0) return;
  const shown = leftOut.slice(0, LEFT_OUT_SHOWN).map(({ id, reason }) => `  ${id}: ${reason}`);
  console.error(printable([`Leaving out ${counted(leftOut.length, 'question')} of yours:`, ...shown].join('\n')));
}

/** Half of the examples are on the user's schema, and half replay the corpus. */
export async function writeSyllabus(
  url: string,
  config: Config,
  labelled: readonly LabelledQuestion[],
  examples: number | undefined,
): Promise<Syllabus> {
  const random = new Random('train');
  const corpus = readCorpus();
  const strays = { training: strayQuestions(corpus.training), heldOut: strayQuestions(corpus.heldOut) };

  const { own, count } = await withClient(url, async (client) => {
    const site = await openSite(pgSession(client), config);
    const role = `role "${site.access.identity.role}"`;
    if (site.outline.length === 0) throw new Error(`${role} sees no table to write questions about`);
    const given = givenQuestions(labelled, site);
    reportLeftOut(given);
    console.error(printable(`Writing questions on the ${counted(site.outline.length, 'table')} that ${role} sees...`));
    const count = Math.ceil((examples ?? DEFAULT_EXAMPLES[fitsThePrompt(site.outline) ? 'whole' : 'cut']) / 2);
    return { own: await siteLessons(site, { given: given.usable, strays, count }, random), count };
  });

  const part = partOfCorpus(corpus, count);
  const replay = await withDatabases(CORPUS_FILES.training, [...part.training, ...part.heldOut], (target) =>
    corpusLessons(part, count, connectTo(target), random),
  );
  const { given, written } = own.training;
  console.log(
    `Examples: ${exerciseCount(written)} written for your schema, ${exerciseCount(given)} from your questions, ` +
      `${exerciseCount(replay.training)} on other schemas.`,
  );
  const exams = [
    { name: 'Your questions', lessons: own.heldOut.given, setsThreshold: true },
    { name: 'Written for your schema', lessons: own.heldOut.written, setsThreshold: false },
    { name: 'On other schemas', lessons: replay.heldOut, setsThreshold: true },
  ];
  return {
    lessons: [...written, ...given, ...replay.training],
    exams: exams.filter(({ lessons }) => lessons.length > 0),
  };
}
