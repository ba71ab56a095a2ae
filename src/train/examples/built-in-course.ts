import path from 'node:path';
import type { Connect } from '../../eval/databases.js';
import { readQuestions } from '../../eval/questions.js';
import type { Random } from '../random.js';
import { Course } from './course.js';
import { readQuestionSet } from './question-sets.js';
import { readSchemaLines } from './schema-lines.js';

/** The course behind the built-in adapter and probe: askgate's own corpus, mixed with public training sets. */
export async function builtInCourse(corpus: string, data: string, connect: Connect, random: Random): Promise<Course> {
  const lines = (name: string) => readSchemaLines(path.join(data, 'training', `${name}.jsonl.gz`));
  const sources = [
    { weight: 62, subjects: await readQuestionSet(path.join(corpus, 'train.jsonl'), connect) },
    { weight: 22, subjects: await readQuestionSet(path.join(data, 'spider', 'train.jsonl'), connect) },
    { weight: 9, subjects: lines('spider-syn') },
    { weight: 4, subjects: lines('bird') },
    { weight: 3, subjects: lines('gretel') },
  ];
  const trivia = readQuestions(path.join(data, 'squad2', 'train.jsonl')).map(({ question }) => question);
  return new Course(sources, trivia, random);
}
