import { fitsThePrompt, SCHEMA_TOKEN_BUDGET } from '../link/link.js';
import type { Outline } from '../prompt/outline.js';
import { renderSchema } from '../prompt/render.js';

/** The schema as the model reads it. */
export function describeSchema(outline: Outline): string {
  const cut = `-- This is over ${SCHEMA_TOKEN_BUDGET} tokens, so each question is shown only the tables and columns that it seems to need.\n`;
  return renderSchema(outline) + (fitsThePrompt(outline) ? '' : cut);
}
