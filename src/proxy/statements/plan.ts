import type { Outcome } from '../../ask/asker.js';
import type { Command } from '../../sql/ask-command.js';
import type { Report } from '../../wire/backend.js';
import { asPgError } from '../errors.js';
import type { CostCheck } from './cost.js';
import type { Source } from './source.js';

/** What the server gets for one of the client's statements, and how it is to run. */
export interface Plan {
  readonly source: Source;
  readonly sql: string;
  readonly types: readonly number[];
  /** If set, the statement runs read-only, and for at most this long. */
  readonly timeoutMs?: number;
  /** It only holds the statement's place until a Bind brings the question. */
  readonly isPlaceholder?: boolean;
  /** A cost check that has to wait for the parameters' values. */
  readonly costCheck?: CostCheck;
  readonly notices?: readonly Report[];
  /** Reports one run. */
  finish?(outcome: Outcome): void;
}

/** A prepared statement that askgate has rewritten, or whose runs it has to see. */
export interface Prepared {
  readonly source: Source;
  /** As the client declared them. */
  readonly types: readonly number[];
  /** `PREPARE name (types) AS`, if that is how it was made. */
  readonly preamble?: string;
  /** What the server holds under its name. */
  installed?: Pick<Plan, 'sql' | 'types'> & { readonly rulesVersion?: number };
  /** The plan made at Parse, which the first Bind uses if nothing came between. */
  unused?: { readonly plan: Plan; readonly moment: string; readonly at: number };
  /** The server's statement was replaced, so its columns may no longer be those the client knows. */
  wasReplaced?: boolean;
  /** The columns that the client was last told. */
  toldShape?: string;
}

/** Reports a question that was answered at Parse and will never run. */
export function dropUnusedPlan(prepared: Prepared): void {
  prepared.unused?.plan.finish?.({ rows: 0 });
  prepared.unused = undefined;
}

/** Does more work on a plan, and reports a failure as the plan's outcome. */
export async function finishOnFailure<Result>(
  plan: Pick<Plan, 'finish'>,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    const error = asPgError(cause);
    plan.finish?.({ error });
    throw error;
  }
}

interface Origin {
  /** The statement that was bound. */
  readonly prepared?: Prepared;
  /** The statement that it names, if it is an SQL EXECUTE. */
  readonly target?: Prepared;
  /** It is a cursor WITH HOLD. */
  readonly isHeld?: boolean;
}

/** A portal or a cursor that askgate has to see run. */
export class Portal {
  rows = 0;
  isDescribed = false;
  private isFinished = false;
  private hasCursor = false;

  constructor(
    readonly plan: Plan,
    readonly command: Command,
    readonly rulesVersion: number,
    readonly origin: Origin,
  ) {}

  /** The cursor that this portal's DECLARE opens. It takes over the reporting of rows. */
  intoCursor(isHeld: boolean): Portal {
    this.hasCursor = true;
    return new Portal(this.plan, { kind: 'query' }, this.rulesVersion, { isHeld });
  }

  finish(outcome: Outcome = { rows: this.rows }): void {
    if (this.hasCursor && 'rows' in outcome) return;
    if (!this.isFinished) this.plan.finish?.(outcome);
    this.isFinished = true;
  }
}
