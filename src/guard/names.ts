import type { Access, VisibleRelation } from '../policy/access.js';
import { type Names, ResolveError } from '../sql/resolve/scope.js';
import { GuardError } from './guard-error.js';
import { guardCall, guardField, guardImpliedOperator, guardOperator } from './routines.js';
import { findRelation, rewriteTable } from './tables.js';
import { guardType } from './types.js';

/** The names that a role's query may use. Each relation that it reads is added to `read`. */
export function guardedNames(access: Access, parameters: number, read: Set<VisibleRelation>): Names {
  return {
    table(node) {
      const { catalogname, schemaname, relname } = node.RangeVar;
      const relation = findRelation(node.RangeVar, access);
      if (!relation) {
        const written = [catalogname, schemaname, relname].filter(Boolean).join('.');
        throw new ResolveError('relation', `relation "${written}" does not exist`);
      }
      read.add(relation);
      return rewriteTable(node, relation);
    },
    call: (call) => guardCall(call, access.schema),
    operator: (name) => guardOperator(name, access.schema),
    impliedOperator: (name) => guardImpliedOperator(name, access.schema),
    type: (type) => guardType(type, access),
    field: (name) => guardField(name, access.schema),
    parameter(number) {
      if (number < 1 || number > parameters) throw new GuardError('parameter', `there is no parameter $${number}`);
    },
  };
}

/** Runs a resolving step, and reports its faults as the guard's. */
export function resolving<Result>(access: Access, resolve: () => Result): Result {
  try {
    return resolve();
  } catch (error) {
    if (error instanceof RangeError) throw new GuardError('size', 'statement is nested too deeply');
    if (!(error instanceof ResolveError)) throw error;
    const mayBeHidden = access.schema.hasRules && (error.fault === 'column' || error.fault === 'relation');
    throw new GuardError(error.fault, error.message, mayBeHidden ? { hint: hintFor(error.fault, access) } : {});
  }
}

function hintFor(kind: string, { identity }: Access): string {
  return (
    `If a tool lists this ${kind}, remove it from the tool's model. ` +
    `An administrator can see what this role may read with: askgate schema --role ${identity.role}`
  );
}
