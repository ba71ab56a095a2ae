import type { Node } from '@pgsql/types';
import type { ConfigPath } from '../config/problems.js';

export interface RuleExpression {
  /** As the DBA wrote it. */
  readonly sql: string;
  readonly node: Node;
  readonly path: ConfigPath;
}

/** What rules withhold of one relation. Each string is a reason, for the DBA. */
export interface Verdict {
  hidden?: string;
  /** `hidden` only because no show rule names it, which says nothing of the tables that inherit from it. */
  merelyUnshown?: boolean;
  withoutChildren?: string;
  readonly hiddenColumns: Map<string, string>;
  readonly masks: Map<string, RuleExpression>;
  readonly filters: RuleExpression[];
}

/** By oid. A relation that has no verdict is not restricted. */
export class Verdicts extends Map<number, Verdict> {
  /** Views that reach something withheld, and are usable only because they, or views under them, are trusted. */
  readonly onTrust = new Set<number>();

  of(oid: number): Verdict {
    const verdict = this.get(oid) ?? { hiddenColumns: new Map(), masks: new Map(), filters: [] };
    this.set(oid, verdict);
    return verdict;
  }

  hide(oid: number, reason: string): void {
    const verdict = this.of(oid);
    if (verdict.hidden !== undefined && !verdict.merelyUnshown) return;
    verdict.hidden = reason;
    verdict.merelyUnshown = false;
  }

  /** Neither of two different masks is known to be the stricter, so they hide the column. */
  mask(oid: number, column: string, mask: RuleExpression): void {
    const { masks, hiddenColumns } = this.of(oid);
    if (masks.has(column) && masks.get(column)?.sql !== mask.sql)
      hiddenColumns.set(column, 'it has two different masks');
    masks.set(column, mask);
  }

  /** Adds another set of rules' verdict, so that the strictest wins. */
  merge(oid: number, { hidden, withoutChildren, hiddenColumns, masks, filters }: Verdict): void {
    const verdict = this.of(oid);
    verdict.hidden ??= hidden;
    verdict.withoutChildren ??= withoutChildren;
    hiddenColumns.forEach((reason, column) => verdict.hiddenColumns.set(column, reason));
    masks.forEach((mask, column) => this.mask(oid, column, mask));
    verdict.filters.push(...filters);
  }
}
