import type { Asker } from '../../ask/asker.js';
import type { Config } from '../../config/config.js';
import type { Observer } from '../../observe/observer.js';
import type { AccessSource } from '../../policy/access.js';
import type { ServerLink } from '../relay/server-link.js';
import type { SideSession } from '../relay/side-session.js';
import type { Portal, Prepared } from './plan.js';
import type { SessionPolicy } from './session-policy.js';
import type { Tracked } from './tracked.js';

/** What every session of a proxy shares. */
export interface Services {
  /** Gives the same object until the config is reloaded. */
  readonly config: () => Config;
  readonly asker: Asker;
  readonly access: AccessSource;
  readonly observer?: Observer;
}

/** One session, as the code that handles its statements sees it. */
export interface Context {
  readonly services: Services;
  readonly link: ServerLink;
  readonly session: SideSession;
  readonly policy: SessionPolicy;
  readonly statements: Tracked<Prepared>;
  readonly portals: Tracked<Portal>;
  readonly startup: ReadonlyMap<string, string>;
  readonly address: string | undefined;
  /** Fires when the client cancels the message being handled, or leaves. */
  signal(): AbortSignal;
  abort(reason: Error): void;
}
