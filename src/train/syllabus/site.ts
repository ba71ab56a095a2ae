import type { Config } from '../../config/config.js';
import type { Session } from '../../db/session.js';
import { groupBy } from '../../eval/group-by.js';
import { knownOutline, type KnownRelation } from '../../link/annotate.js';
import { linkQuestion } from '../../link/link.js';
import { StoredValues } from '../../link/stored-values.js';
import { createAccessSource } from '../../policy/access-source.js';
import type { Access } from '../../policy/access.js';
import type { Outline } from '../../prompt/outline.js';
import type { RefusalKind } from '../../prompt/prompt.js';
import { renderPrompt } from '../../prompt/render.js';
import type { Need } from '../examples/target.js';
import type { GateLesson } from '../read-lessons.js';

/** A live database, as ASK sees it for one role. */
export interface Site {
  readonly access: Access;
  readonly outline: Outline<KnownRelation>;
  readonly glossary: Config['glossary'];
  readonly stored: StoredValues;
}

export interface SiteQuestion {
  readonly question: string;
  /** Why it must be refused, if it must. */
  readonly kind?: RefusalKind;
  /** What its answer reads, where that is known. */
  readonly needs?: readonly Need[];
}

export async function openSite(session: Session, config: Config): Promise<Site> {
  const access = await createAccessSource(() => config).accessFor(session);
  const outline = await knownOutline(access, config);
  return { access, outline, glossary: config.glossary, stored: new StoredValues(session, access) };
}

export function unmetNeeds({ needs = [] }: SiteQuestion, outline: Outline): Need[] {
  return needs.filter(({ table, field }) => {
    const shown = outline.find(({ name }) => name === table.name);
    return !shown || (field && !shown.fields.includes(field));
  });
}

/** The prompts that ASK would give the model. A good question goes if cutting a large schema loses what it needs. */
export async function lessonsAsAsked(site: Site, questions: readonly SiteQuestion[]): Promise<GateLesson[]> {
  const prompts = [];
  for (const asked of questions) {
    const linked = await linkQuestion(asked.question, site.outline, site.glossary, site.stored);
    if (unmetNeeds(asked, linked.outline).length === 0) prompts.push({ ...renderPrompt(linked), kind: asked.kind });
  }
  return [...groupBy(prompts, ({ schema }) => schema)].map(([schema, group]) => ({
    schema,
    exercises: group.map(({ question, kind }) => ({ question, kind })),
  }));
}
