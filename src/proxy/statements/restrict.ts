import { PgError, type PgErrorFields } from '../../db/pg-error.js';
import { GuardError } from '../../guard/guard-error.js';
import { type Answers, guardPlain } from '../../guard/plain.js';
import { checkParameterTypes } from '../../guard/types.js';
import type { Access } from '../../policy/access.js';
import { cutAroundQuery } from '../../sql/ask-command.js';
import { leadingComment, statementOf } from '../../sql/ask-script.js';
import { replicationDenied } from '../errors.js';
import type { Context } from './context.js';
import { checkCostOnce } from './cost.js';
import type { Plan } from './plan.js';
import { limitRows } from './row-limit.js';
import { assertReadable, NO_SOURCE, parameterCount, type Source } from './source.js';

const READS_DATA = new Set(['query', 'copy', 'declare', 'execute']);
/** These need no fresh look at the catalog. It would take a snapshot, after which SET TRANSACTION fails. */
const HOUSEKEEPING = new Set(['setting', 'role', 'discard', 'fetch', 'close', 'deallocate']);
const DENIED = '42501';

/** Rejects if the policy keeps a role from connecting, or from connecting with these startup settings. */
export async function admit(context: Context): Promise<void> {
  const { policy, startup } = context;
  if (policy.isOpen) return;
  try {
    if (!/^(false|off|no|0)$/i.test(startup.get('replication') ?? 'off')) throw replicationDenied();
    await policy.restriction({ mustBeCurrent: true });
  } catch (error) {
    reportDenial(context, NO_SOURCE, error);
    throw error;
  }
}

/** The access that a plain statement is held to, or undefined if the session's plain SQL passes. */
export function restrictionOf({ policy }: Context, { command, text, encoding }: Source): Promise<Access | undefined> {
  if (!policy.isOpen) assertReadable(text, encoding);
  return policy.restriction({ mustBeCurrent: !HOUSEKEEPING.has(command.kind) });
}

/** Whatever the statement is, its Bind reads each value as the type that was declared. */
export async function checkTypes({ policy }: Context, types: readonly number[]): Promise<void> {
  const access = types.some(Boolean) ? await policy.restriction({ mustBeCurrent: false }) : undefined;
  if (access) checkParameterTypes(types, access);
}

/** Guards a statement of a restricted session, and applies the role's limits to its query. */
export async function restrict(
  context: Context,
  source: Source,
  { sql, access, answers }: { sql: string; access: Access; answers?: Answers },
): Promise<Pick<Plan, 'sql' | 'timeoutMs' | 'costCheck'>> {
  const { kind } = source.command;
  const guarded = guardPlain(sql, access, answers);
  const timeoutMs = READS_DATA.has(kind) ? access.limits.timeoutMs : undefined;
  if (!guarded.limited) return { sql: guarded.sql, timeoutMs };

  const parts = cutAroundQuery(statementOf(guarded.sql));
  if (!parts || (timeoutMs === undefined && kind !== 'prepare'))
    throw new Error(`cannot limit a statement of kind ${kind}`);
  const { before, query, after } = parts;
  const limited = { sql: before + limitRows(query, access.limits.rows) + after, timeoutMs };
  if (kind === 'prepare') return limited;
  if (parameterCount(source) > 0) return { ...limited, costCheck: { query, access } };
  await checkCostOnce(context.session, { query, access });
  return limited;
}

/** Writes a plain statement to the audit log, if it was the policy that turned it away. */
export function reportDenial(
  { services, policy, link, startup, address }: Context,
  source: Source,
  error: unknown,
): void {
  if (policy.isOpen || !isDenial(error)) return;
  const loginRole = startup.get('user') ?? '';
  const { database = startup.get('database') ?? loginRole, role = loginRole } = policy.latest?.identity ?? {};
  const applicationName = link.settings.get('application_name') || undefined;
  const client = { database, loginRole, role, address, applicationName, comment: leadingComment(source) };
  services.observer?.denial({ ...client, sql: source.text.trim(), code: error.code, reason: error.message });
}

function isDenial(error: unknown): error is PgErrorFields {
  if (error instanceof GuardError) return error.reason !== 'syntax';
  return error instanceof PgError && (error.code === DENIED || error.code === 'QA003');
}
