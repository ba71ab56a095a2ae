import { PgError } from '../db/pg-error.js';

const CODES = {
  syntax: '42601',
  statement: '42501',
  catalog: '42501',
  setting: '42501',
  function: '42501',
  operator: '42501',
  type: '42501',
  construct: '0A000',
  relation: '42P01',
  column: '42703',
  parameter: '42P02',
  size: '54000',
  cost: 'QA003',
} as const;

export type GuardReason = keyof typeof CODES;

/** A statement that the guard turns away. No message tells a hidden name from one that does not exist. */
export class GuardError extends PgError {
  override name = 'GuardError';

  constructor(
    readonly reason: GuardReason,
    message: string,
    more: { readonly detail?: string; readonly hint?: string } = {},
  ) {
    super({ code: CODES[reason], message, ...more });
  }
}
