import type { SelectStmt } from '@pgsql/types';
import type { Access, VisibleRelation } from '../policy/access.js';
import { rootScope } from '../sql/resolve/scope.js';
import { resolveSelect } from '../sql/resolve/select.js';
import { guardedNames, resolving } from './names.js';
import { copyTree, printVerified } from './reprint.js';

export interface GuardedSelect {
  /** What to run. It has the same output columns, and reads only what the role may see. */
  readonly sql: string;
  readonly relations: VisibleRelation[];
}

/**
 * Checks a SELECT against a role's trimmed schema and writes the role's rules into it, or throws a GuardError.
 * `select` is a tree as the parser builds it, and stays as it is. It may use `$1` up to `$parameters`.
 */
export function guardSelect(select: SelectStmt, access: Access, options?: { parameters: number }): GuardedSelect {
  const copy = copyTree(select);
  const read = new Set<VisibleRelation>();
  resolving(access, () => resolveSelect(copy, rootScope(guardedNames(access, options?.parameters ?? 0, read))));
  return { sql: printVerified({ SelectStmt: copy }), relations: [...read] };
}
