import { createHash } from 'node:crypto';
import { normalised } from '../../ask/verified.js';
import type { AuditLine } from './audit-reader.js';

interface Group {
  readonly question: string;
  /** Each as ROLE@DATABASE. */
  readonly askers: Set<string>;
  count: number;
}

export interface Refusal extends Group {
  readonly code: string;
  readonly reason: string;
}

export interface Proposal extends Group {
  /** Follows from question and SQL alone, so it stays the same while the log grows. */
  readonly id: string;
  readonly sql: string;
}

const ID_LENGTH = 8;

/** Counts an audit log's refusals and proposed corrections, by question. */
export class Tally {
  records = 0;
  redacted = 0;
  private readonly refusalsByKey = new Map<string, Refusal>();
  private readonly proposalsByKey = new Map<string, Proposal>();

  add({ event, mode, decision, question, correction, code, reason, loginRole, database }: AuditLine): void {
    this.records++;
    if (event !== 'question') return;
    if (question === undefined) {
      this.redacted++;
      return;
    }
    // EXPLAIN ASK mostly looks into a refusal that is counted already.
    if (mode !== 'ask') return;

    const asker = `${loginRole}@${database}`;
    const key = JSON.stringify([normalised(question), correction ?? code]);
    const group = { question, askers: new Set<string>(), count: 0 };
    if (correction === undefined && decision === 'refuse') {
      count(this.refusalsByKey, key, asker, { ...group, code: code ?? '', reason: reason ?? '' });
    } else if (correction !== undefined && decision === 'answer') {
      const id = createHash('sha256').update(key).digest('hex').slice(0, ID_LENGTH);
      count(this.proposalsByKey, key, asker, { ...group, id, sql: correction });
    }
  }

  get refusals(): Refusal[] {
    return mostFrequentFirst(this.refusalsByKey);
  }

  get proposals(): Proposal[] {
    return mostFrequentFirst(this.proposalsByKey);
  }
}

function count<Kind extends Group>(groups: Map<string, Kind>, key: string, asker: string, fresh: Kind): void {
  const group = groups.get(key) ?? fresh;
  group.count++;
  group.askers.add(asker);
  groups.set(key, group);
}

function mostFrequentFirst<Kind extends Group>(groups: Map<string, Kind>): Kind[] {
  return [...groups.values()].sort((a, b) => b.count - a.count);
}
