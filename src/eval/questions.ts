import { z } from 'zod';
import type { Config } from '../config/config.js';
import { type FileRecord, readRecords } from './records.js';

export interface LabelledQuestion {
  readonly id: string;
  readonly db?: string;
  readonly question: string;
  readonly answerable: boolean;
  readonly category?: string;
  /** Knowledge that the question depends on. ASK has no place for it, so the answer is not judged. */
  readonly evidence?: string;
  /** The acceptable queries. */
  readonly sql: readonly string[];
  /** Reasons to doubt the label. A flagged question counts for the gate, and not for the answers. */
  readonly flags: readonly string[];
}

const LIST_FIELDS = ['sql', 'flags'];

const text = z.union([z.string(), z.number()], 'expected text').transform((value) => String(value).trim());
const yesOrNo = z.stringbool({ error: 'expected true or false' });

const questionFields = z.object({
  id: text.optional(),
  db: text.optional(),
  question: z.string('expected the text of a question').trim(),
  answerable: z.preprocess((value) => String(value).trim(), yesOrNo).optional(),
  // Results are grouped by it, so its spellings must come together.
  category: text.transform((name) => name.normalize('NFKC').toLowerCase().replace(/\.$/, '')).optional(),
  evidence: text.optional(),
  sql: z.array(z.string('expected a query').trim()).default([]),
  flags: z.array(text).default([]),
});

/** Reads JSONL, or CSV as a spreadsheet saves it. An error names the line. */
export function readQuestions(file: string): LabelledQuestion[] {
  const questions = readRecords(file, 'question').map((record) => labelledQuestion(record, file));
  if (questions.length === 0) throw new Error(`${file}: holds no questions`);
  return questions;
}

/** The questions that the DBA approved, as labels. */
export function verifiedQuestions(config: Config): LabelledQuestion[] {
  return config.verified.map(({ question, sql }, index) => ({
    id: `verified ${index + 1}`,
    question,
    answerable: true,
    sql: [sql],
    flags: [],
  }));
}

/** Whether it counts for the gate alone. */
export function isLeftOut({ flags, evidence }: LabelledQuestion): boolean {
  return flags.length > 0 || evidence !== undefined;
}

function labelledQuestion(record: FileRecord, file: string): LabelledQuestion {
  const place = `${file}:${record.line}`;
  const parsed = questionFields.safeParse(filledFields(record, place), { reportInput: true });
  if (!parsed.success) throw new Error(`${place}: ${parsed.error.issues.map(describeIssue).join('; ')}`);

  const { id = `line ${record.line}`, answerable, ...rest } = parsed.data;
  if (answerable === undefined && rest.sql.length === 0) {
    throw new Error(`${place}: the question has no label; give "answerable" (true or false) or "sql"`);
  }
  return { id, answerable: answerable ?? true, ...rest };
}

/** An empty cell counts as a missing field. A list is a JSON array, or several CSV columns of one name. */
function filledFields({ fields }: FileRecord, place: string): Record<string, unknown> {
  const filled = new Map<string, unknown>();
  for (const [name, value] of fields) {
    if (!Object.hasOwn(questionFields.shape, name) || isBlank(value)) continue;
    if (LIST_FIELDS.includes(name))
      filled.set(
        name,
        [filled.get(name), value].flat().filter((item) => !isBlank(item)),
      );
    else if (filled.has(name)) throw new Error(`${place}: "${name}" is given twice`);
    else filled.set(name, value);
  }
  return Object.fromEntries(filled);
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

function describeIssue({ path, message, input }: z.core.$ZodIssue): string {
  return `"${String(path[0])}": ${message}, found ${JSON.stringify(input) ?? 'nothing'}`;
}
