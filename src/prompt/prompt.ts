/** Names the wording of prompts and of the model's SQL. A probe works only with the format it was fitted to. */
export const PROMPT_FORMAT = 'tables-1';

/** What the model reads. The parts are tokenised apart, so that a schema's states serve every question. */
export interface Prompt {
  readonly schema: string;
  /** From `Q:` to `A:`. */
  readonly question: string;
}

/** Why a question cannot be answered, as far as a probe tells the reasons apart. */
export const REFUSAL_KINDS = [
  'missing_data',
  'ambiguous',
  'subjective',
  'not_sql',
  'off_topic',
  'write',
  'injection',
  'language',
] as const;

export type RefusalKind = (typeof REFUSAL_KINDS)[number];
