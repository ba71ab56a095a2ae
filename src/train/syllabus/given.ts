import { MAX_QUESTION_LENGTH } from '../../ask/errors.js';
import { visibleQuery } from '../../ask/verified.js';
import type { LabelledQuestion } from '../../eval/questions.js';
import { realField, realTableFinder } from '../../mend/real-names.js';
import { bindingOf, ownReferences, scopesOf } from '../../mend/scopes.js';
import { splitByLabel } from '../examples/question-sets.js';
import type { Need } from '../examples/target.js';
import type { Site, SiteQuestion } from './site.js';

export interface GivenQuestions {
  readonly usable: SiteQuestion[];
  readonly leftOut: { readonly id: string; readonly reason: string }[];
}

/** Undefined if the query is not one that the role could run. */
function needsOf(question: string, sql: string, site: Site): Need[] | undefined {
  const select = visibleQuery({ question, sql }, site);
  if (!select) return undefined;
  return scopesOf(select, realTableFinder(site.outline, site.access.identity.searchPath)).flatMap((scope) => [
    ...scope.sources.flatMap(({ table }) => (table ? [{ table }] : [])),
    ...ownReferences(scope).flatMap((ref) => {
      const binding = bindingOf(scope, ref, realField);
      return binding ? [{ table: binding.source.table!, field: binding.field }] : [];
    }),
  ]);
}

/** The question, or else why it is of no use here. */
function placed(labelled: LabelledQuestion, site: Site): SiteQuestion | string {
  const { question, db, sql, answerable } = labelled;
  const { database, role } = site.access.identity;
  if (db !== undefined && db !== database) return `it is for database "${db}"`;
  if (question.length > MAX_QUESTION_LENGTH) return `it is over ${MAX_QUESTION_LENGTH} characters`;
  if (!answerable) return splitByLabel([labelled]).bad[0]!;
  if (sql.length === 0) return { question };
  const needs = sql.map((query) => needsOf(question, query, site)).find(Boolean);
  return needs ? { question, needs } : `role "${role}" cannot run its SQL`;
}

/** Labelled questions, as far as their labels hold for this database and role. */
export function givenQuestions(labelled: readonly LabelledQuestion[], site: Site): GivenQuestions {
  const given: GivenQuestions = { usable: [], leftOut: [] };
  for (const each of labelled) {
    const result = placed(each, site);
    if (typeof result === 'string') given.leftOut.push({ id: each.id, reason: result });
    else given.usable.push(result);
  }
  return given;
}
