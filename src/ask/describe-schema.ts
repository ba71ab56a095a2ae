import type { Config } from '../config/config.js';
import { knownOutline } from '../link/annotate.js';
import { fitsThePrompt, SCHEMA_TOKEN_BUDGET } from '../link/link.js';
import type { Access } from '../policy/access.js';
import { renderSchema } from '../prompt/render.js';

/** The schema as the model reads it for a role. */
export function describeSchema(access: Access, config: Config): string {
  const outline = knownOutline(access, config);
  const cut = `-- This is over ${SCHEMA_TOKEN_BUDGET} tokens, so each question is shown only the tables and columns that it seems to need.\n`;
  return renderSchema(outline) + (fitsThePrompt(outline) ? '' : cut);
}
