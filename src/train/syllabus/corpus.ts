import path from 'node:path';
import { parseConfig } from '../../config/config.js';
import { pgSession } from '../../db/pg-session.js';
import { BUILT_IN_PROBE } from '../../engine/gate/probe-folder.js';
import type { Connect } from '../../eval/databases.js';
import { groupBy } from '../../eval/group-by.js';
import { readQuestions, type LabelledQuestion } from '../../eval/questions.js';
import { seededSample } from '../../eval/sample.js';
import { Course } from '../examples/course.js';
import { splitByLabel } from '../examples/question-sets.js';
import { subjectOf, type BadQuestion } from '../examples/subject.js';
import type { Random } from '../random.js';
import type { GateLesson } from '../read-lessons.js';
import { givenQuestions } from './given.js';
import { lessonsAsAsked, openSite, type Site } from './site.js';
import type { Split } from './written.js';

export const CORPUS_FILES: Split<string> = {
  training: path.join(BUILT_IN_PROBE, 'corpus', 'train.jsonl'),
  heldOut: path.join(BUILT_IN_PROBE, 'corpus', 'dev.jsonl'),
};

const REPLAY_LESSON = { good: 15, twins: 8, bad: 7 };
const REPLAY_LESSON_SIZE = REPLAY_LESSON.good + REPLAY_LESSON.twins + REPLAY_LESSON.bad;
/** Two have enough good questions to set a threshold from. */
const FEWEST_DEV_DATABASES = 2;
const REPLAYS_PER_DEV_DATABASE = 50;

export function readCorpus(): Split<LabelledQuestion[]> {
  return { training: readQuestions(CORPUS_FILES.training), heldOut: readQuestions(CORPUS_FILES.heldOut) };
}

/** Those that no schema answers, so that they can be asked of any. */
export function strayQuestions(questions: readonly LabelledQuestion[]): BadQuestion[] {
  return splitByLabel(questions).bad.filter(({ kind }) => kind !== 'missing_data' && kind !== 'ambiguous');
}

function ofSomeDatabases(questions: readonly LabelledQuestion[], count: number): LabelledQuestion[] {
  return seededSample([...groupBy(questions, ({ db }) => db).values()], Math.ceil(count)).flat();
}

/** As much of the corpus as it takes to replay about this many examples, and to test in proportion. */
export function partOfCorpus(corpus: Split<LabelledQuestion[]>, replays: number): Split<LabelledQuestion[]> {
  return {
    training: ofSomeDatabases(corpus.training, replays / REPLAY_LESSON_SIZE),
    heldOut: ofSomeDatabases(corpus.heldOut, Math.max(FEWEST_DEV_DATABASES, replays / REPLAYS_PER_DEV_DATABASE)),
  };
}

async function perDatabase<Result>(
  questions: readonly LabelledQuestion[],
  connect: Connect,
  use: (site: Site, questions: LabelledQuestion[]) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [database, own] of groupBy(questions, ({ db }) => db)) {
    const client = await connect(database);
    try {
      results.push(await use(await openSite(pgSession(client), parseConfig({})), own));
    } finally {
      await client.end();
    }
  }
  return results;
}

/** Lessons like those of the built-in probe, and the dev set as ASK reads it. `connect` leads to the databases. */
export async function corpusLessons(
  part: Split<LabelledQuestion[]>,
  replays: number,
  connect: Connect,
  random: Random,
): Promise<Split<GateLesson[]>> {
  const subjects = await perDatabase(part.training, connect, async ({ access }, questions) =>
    subjectOf({ relations: access.schema.relations, ...splitByLabel(questions) }),
  );
  const course = new Course([{ subjects, weight: 1 }], [], random);
  const dev = await perDatabase(part.heldOut, connect, (site, questions) =>
    lessonsAsAsked(site, givenQuestions(questions, site).usable),
  );
  return {
    training: Array.from({ length: Math.ceil(replays / REPLAY_LESSON_SIZE) }, () => course.next(REPLAY_LESSON)),
    heldOut: dev.flat(),
  };
}
