import type { FuncCall, Node } from '@pgsql/types';
import type { TrimmedSchema } from '../policy/access.js';
import { PURE_FUNCTIONS } from '../sql/functions.js';
import { nameParts, stringNodes } from '../sql/tree.js';
import { GuardError } from './guard-error.js';

// Postgres picks among overloads by search_path, which the client controls. A user's overload can read any granted
// table, so it must never be picked. An extension's must be, or citext would silently compare case-sensitively.

export function guardCall(call: FuncCall, { definitions, hasRules }: TrimmedSchema): void {
  const parts = nameParts(call.funcname);
  const name = parts.at(-1) ?? '';
  if (!PURE_FUNCTIONS.has(name)) throw functionNotAllowed(parts);
  if (parts.length === 2 && parts[0] === 'pg_catalog') return;

  const origins = definitions.functions.get(name) ?? [];
  if (!origins.includes('extension')) {
    if (parts.length > 1) throw functionNotAllowed(parts);
    call.funcname = stringNodes('pg_catalog', name);
  } else if (origins.includes('user') && hasRules) {
    throw overloaded('function', name);
  }
}

function functionNotAllowed(parts: readonly string[]): GuardError {
  return new GuardError('function', `function ${parts.join('.')} is not allowed`, {
    detail: 'Only built-in functions that read no table and change nothing may be called.',
  });
}

export function guardField(name: string, { definitions }: TrimmedSchema): void {
  const origins = definitions.functions.get(name);
  const isHarmless = !origins || (PURE_FUNCTIONS.has(name) && !origins.includes('user'));
  // A type's name works as a cast here, and a domain's check can call a function.
  if (!isHarmless || definitions.types.some((type) => type.name === name)) {
    throw new GuardError('construct', `"${name}" is not allowed here, as Postgres could take it for a function`);
  }
}

export function guardOperator(written: Node[], { definitions, hasRules }: TrimmedSchema): Node[] {
  const parts = nameParts(written);
  const name = parts.at(-1) ?? '';
  const origins = definitions.operators.get(name) ?? [];
  if (origins.every((origin) => origin === 'user')) {
    throw new GuardError('operator', `operator ${name} is not allowed`, {
      detail: 'Only the operators of Postgres and of its extensions may be used.',
    });
  }
  if (!hasRules || !origins.includes('user') || (parts.length === 2 && parts[0] === 'pg_catalog')) return written;
  if (origins.includes('extension') || parts.length > 1) throw overloaded('operator', name);
  return stringNodes('pg_catalog', name);
}

export function guardImpliedOperator(name: string, { definitions, hasRules }: TrimmedSchema): void {
  if (hasRules && definitions.operators.get(name)?.includes('user')) throw overloaded('operator', name);
}

function overloaded(kind: 'function' | 'operator', name: string): GuardError {
  const builtIn = kind === 'function' ? `pg_catalog.${name}` : `OPERATOR(pg_catalog.${name})`;
  return new GuardError(
    kind,
    `${kind} ${name} is not allowed here, as this database has its own ${kind} of that name`,
    {
      hint: `Write ${builtIn} to use the built-in one.`,
    },
  );
}
