import type { Node, SelectStmt } from '@pgsql/types';
import type { PgError } from '../db/pg-error.js';
import { checkCost } from '../guard/cost.js';
import { guardSelect } from '../guard/select.js';
import { nameOutputs } from '../mend/output-names.js';
import { realTableFinder } from '../mend/real-names.js';
import { scopesOf, type Scope } from '../mend/scopes.js';
import { textConstant } from '../sql/expressions.js';
import { printSql } from '../sql/print.js';
import { findNodes, replaceNode } from '../sql/tree.js';
import type { BoundValue } from './asker.js';
import { isRefusal } from './errors.js';
import type { Inquiry } from './inquiry.js';

/** A SELECT in real names that the guard and the planner have accepted. */
export interface Query {
  readonly select: SelectStmt;
  /** Before the policy's rewrite. */
  readonly sql: string;
  /** After it, with NULL for each bound value. */
  readonly guarded: string;
  /** Set if it is valid, but over the role's cost limit. */
  readonly overCost?: PgError;
}

const NULL: Node = { A_Const: { isnull: true } };

export function realScopes(select: SelectStmt, { outline, access }: Inquiry): Scope[] {
  return scopesOf(select, realTableFinder(outline, access.identity.searchPath));
}

/** Guards the query with each `$n` of the question replaced. Any other `$n` is left for the guard to refuse. */
function guardWith(select: SelectStmt, values: readonly Node[], { access }: Inquiry, parameters = 0): string {
  const bound = values.length > 0 ? structuredClone(select) : select;
  for (const ref of findNodes(bound, 'ParamRef')) {
    const value = values[ref.ParamRef.number! - 1];
    if (value) replaceNode(ref, value);
  }
  return guardSelect(bound, access, { parameters }).sql;
}

function overCost(sql: string, { session, access }: Inquiry): Promise<PgError | undefined> {
  return checkCost(session, sql, access).then(
    () => undefined,
    (error: unknown) => (isRefusal(error) ? error : Promise.reject(error as Error)),
  );
}

/** Rejects with the guard's or Postgres's error if the query is invalid. Bound values play no part in that. */
export async function checkQuery(select: SelectStmt, inquiry: Inquiry): Promise<Query> {
  const nulls = (inquiry.question.values ?? []).map(() => NULL);
  nameOutputs(select, realScopes(select, inquiry));
  const sql = printSql({ SelectStmt: select });
  const guarded = guardWith(select, nulls, inquiry);
  return { select, sql, guarded, overCost: await overCost(guarded, inquiry) };
}

const literalOf = (value: BoundValue): Node =>
  'literal' in value && value.literal !== null ? textConstant(value.literal) : NULL;

/** The SQL to run, with the question's values bound as constants or as the client's own parameters. */
export async function executableOf({ select, guarded }: Query, inquiry: Inquiry): Promise<string> {
  const { values = [] } = inquiry.question;
  if (values.length === 0) return guarded;
  await checkCost(inquiry.session, guardWith(select, values.map(literalOf), inquiry), inquiry.access);
  const numbers = values.map((value) => ('parameter' in value ? value.parameter : 0));
  const nodes = values.map((value, at) => (numbers[at] ? { ParamRef: { number: numbers[at] } } : literalOf(value)));
  return guardWith(select, nodes, inquiry, Math.max(...numbers));
}
