import type { SelectStmt } from '@pgsql/types';
import type { Session } from '../db/session.js';
import { GuardError } from '../guard/guard-error.js';
import { parseTyped } from '../guard/plain.js';
import { isNode } from '../sql/tree.js';
import { correctionDenied } from './errors.js';
import type { Inquiry } from './inquiry.js';
import { normalised } from './verified.js';

const MAX_PER_SESSION = 100;

const mayCorrect = ({ access }: Inquiry) => !access.verifiedOnly && access.plainSql !== 'deny';

/** The SELECT of `ASK '…' AS SELECT …`. It is plain SQL, so a role that may send none may not send this. */
export function parseCorrection(sql: string, inquiry: Inquiry): SelectStmt {
  if (!mayCorrect(inquiry)) throw correctionDenied(inquiry.access.identity.role);
  const statement = parseTyped(sql);
  if (!isNode(statement, 'SelectStmt')) throw new GuardError('statement', 'a correction must be a SELECT');
  return statement.SelectStmt;
}

/** Each session's own answers to its questions. They end with it, and reach no other. */
export class Corrections {
  private readonly bySession = new WeakMap<Session, { question: string; sql: string }[]>();

  keep(session: Session, question: string, sql: string): void {
    const others = (this.bySession.get(session) ?? []).filter(
      (kept) => normalised(kept.question) !== normalised(question),
    );
    this.bySession.set(session, [{ question, sql }, ...others].slice(0, MAX_PER_SESSION));
  }

  of(session: Session, inquiry: Inquiry): { question: string; sql: string }[] {
    return (mayCorrect(inquiry) && this.bySession.get(session)) || [];
  }
}
