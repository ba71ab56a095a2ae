import type { Config } from '../config/config.js';
import type { Session } from '../db/session.js';
import type { JobOptions } from '../engine/engine.js';
import type { KnownRelation } from '../link/annotate.js';
import type { StoredValues } from '../link/stored-values.js';
import type { Access } from '../policy/access.js';
import type { Outline } from '../prompt/outline.js';
import type { Question } from './asker.js';
import type { Stopwatch } from './stopwatch.js';

/** One question, with all that is fixed while it is being answered. */
export interface Inquiry {
  readonly question: Question;
  readonly config: Config;
  readonly session: Session;
  /** The same for all of a connection's questions. */
  readonly sessionId: string;
  readonly access: Access;
  readonly outline: Outline<KnownRelation>;
  readonly stored: StoredValues;
  readonly job: JobOptions;
  readonly stopwatch: Stopwatch;
}
