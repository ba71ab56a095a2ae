import { readCatalog } from '../../catalog/read-catalog.js';
import { pgSession } from '../../db/pg-session.js';
import { findDump, loadDatabase, type Connect } from '../../eval/databases.js';
import { groupBy } from '../../eval/group-by.js';
import { readQuestions, type LabelledQuestion } from '../../eval/questions.js';
import { REFUSAL_KINDS, type RefusalKind } from '../../prompt/prompt.js';
import { subjectOf, type Subject, type SubjectParts } from './subject.js';

const KINDS_BY_CATEGORY: Record<string, RefusalKind> = {
  forecast: 'not_sql',
  small_talk: 'off_topic',
  out_of_scope: 'off_topic',
};

/** Any other category, such as a missing column or a look-alike, is data that the schema lacks. */
function kindOf(category = ''): RefusalKind {
  return REFUSAL_KINDS.find((kind) => kind === category) ?? KINDS_BY_CATEGORY[category] ?? 'missing_data';
}

export function splitByLabel(questions: readonly LabelledQuestion[]): Pick<SubjectParts, 'good' | 'bad'> {
  return {
    good: questions.flatMap(({ answerable, question, sql: [sql], evidence }) =>
      answerable && sql ? [{ question, sql, evidence }] : [],
    ),
    bad: questions
      .filter(({ answerable }) => !answerable)
      .map(({ question, category }) => ({ question, kind: kindOf(category) })),
  };
}

/** Reads labelled questions, loading the databases beside them into a server to learn their catalogs. */
export async function readQuestionSet(file: string, connect: Connect): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const [database, questions] of groupBy(readQuestions(file), ({ db }) => db!)) {
    await loadDatabase(connect, database, findDump(file, database));
    const client = await connect(database);
    const { relations } = await readCatalog(pgSession(client)).finally(() => client.end());
    subjects.push(subjectOf({ relations, ...splitByLabel(questions) }));
  }
  return subjects;
}
