/** Schema and question together. */
export const MAX_PROMPT_TOKENS = 2048;

export const MAX_SQL_TOKENS = 200;

export const MAX_CANDIDATES = 16;

export const MAX_WAITING_JOBS = 256;
