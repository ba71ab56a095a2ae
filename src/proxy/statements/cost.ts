import { createHash } from 'node:crypto';
import type { Session } from '../../db/session.js';
import { checkCost } from '../../guard/cost.js';
import type { Access, TrimmedSchema } from '../../policy/access.js';
import { encode, type Message } from '../../wire/message.js';

export interface CostCheck {
  readonly query: string;
  readonly access: Access;
}

const MAX_REMEMBERED = 1000;

/** Queries that were within the cost limit. A change of limits, or a table's growing tenfold, makes a new schema. */
const affordable = new WeakMap<TrimmedSchema, Set<string>>();

/** Skips the planner for a query that has passed before. `given` is whatever else its cost depends on. */
export async function checkCostOnce(
  session: Session,
  { query, access }: CostCheck,
  given: Message[] = [],
): Promise<void> {
  const key = createHash('sha256')
    .update(query)
    .update(Buffer.concat(given.map(encode)))
    .digest('base64');
  const known = affordable.get(access.schema) ?? new Set();
  if (known.has(key)) return;
  await checkCost(session, query, access);
  if (known.size >= MAX_REMEMBERED) known.clear();
  affordable.set(access.schema, known.add(key));
}
