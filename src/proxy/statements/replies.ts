import type { PgErrorFields } from '../../db/pg-error.js';
import { readReport, reportMessage, withPositionShifted } from '../../wire/backend.js';
import { Backend, type Message } from '../../wire/message.js';
import type { Plan } from './plan.js';
import { rowLimitError } from './row-limit.js';

const ACKNOWLEDGEMENTS = new Set<number>([Backend.ParseComplete, Backend.BindComplete]);

/** Where a statement stands in what the client sent. */
export interface Placement {
  /** It is part of a simple Query, whose client expects no acknowledgements. */
  readonly isInScript: boolean;
  /** It is one of a Query's several statements, which run as a transaction block. */
  readonly isOneOfSeveral?: boolean;
  /** The client's Sync follows, with no other statement before it. */
  readonly endsBatch: boolean;
}

/** Shows the server's replies to a planned statement as the client's own statement would have had them. */
export function repliesTo(
  plan: Plan,
  { isInScript }: Placement,
  onError?: (error: PgErrorFields) => void,
): (reply: Message) => Message[] {
  const { source } = plan;
  const shift = plan.sql === source.text ? source.position : undefined;
  return (reply) => {
    if (reply.type !== Backend.ErrorResponse) return isInScript && ACKNOWLEDGEMENTS.has(reply.type) ? [] : [reply];
    const report = readReport(reply.body);
    const overLimit = rowLimitError(report);
    onError?.(overLimit ?? report);
    return [overLimit ? reportMessage('ERROR', overLimit) : withPositionShifted(reply, shift)];
  };
}
