import type { Session } from '../db/session.js';
import type { Access } from '../policy/access.js';
import { GuardError } from './guard-error.js';

/**
 * Plans a query without running it. Rejects with QA003 if it is over the role's cost limit, or with Postgres's own
 * error if it is invalid. Planning runs immutable functions, so `sql` must have passed the guard.
 */
export async function checkCost(
  session: Session,
  sql: string,
  access: Access,
  parameters?: readonly (string | null)[],
): Promise<void> {
  const { cost: limit, timeoutMs } = access.limits;
  const [row] = await session.query(`EXPLAIN (FORMAT JSON) ${sql}`, { parameters, timeoutMs });
  const [{ Plan }] = JSON.parse(String(row?.[0])) as [{ Plan: { 'Total Cost': number } }];
  const cost = Plan['Total Cost'];
  if (cost <= limit) return;

  // An estimate draws on the statistics of withheld rows too.
  const estimate = access.schema.hasRules ? '' : `The planner estimates ${Math.round(cost)}. `;
  throw new GuardError('cost', 'query is over the cost limit', {
    detail: `${estimate}The limit for role "${access.identity.role}" is ${limit}.`,
    hint: 'Narrow it with a filter, or raise limits.cost for the role in askgate.yaml.',
  });
}
