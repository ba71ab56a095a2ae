import { type Config, hasSameRoleRules } from '../../config/config.js';
import { PgError } from '../../db/pg-error.js';
import type { Session } from '../../db/session.js';
import { checkStartupSettings } from '../../guard/settings.js';
import type { Access, AccessSource } from '../../policy/access.js';

/** How soon a session that no rule restricts notices a GRANT that puts it under one. */
const RECHECK_MS = 1000;

function hasRoleRules({ roles, unlisted_roles }: Config): boolean {
  return unlisted_roles === 'deny' || Object.keys(roles).length > 0;
}

/** Whether a session's plain SQL may pass unread. With no role rules in the config, it never asks the server. */
export class SessionPolicy {
  /** The access last read, if there was one and it still stands. */
  latest?: Access;
  private verdict: 'open' | 'restricted' | 'unchecked' = 'unchecked';
  private checkedAt = 0;
  private config: Config;
  private version = 0;
  private needsChecks: boolean;

  constructor(
    private readonly parts: { readonly config: () => Config; readonly access: AccessSource },
    private readonly session: Session,
    private readonly startup: ReadonlyMap<string, string>,
  ) {
    this.config = parts.config();
    this.needsChecks = hasRoleRules(this.config);
  }

  /** Changes when a reload changes the role rules. */
  get rulesVersion(): number {
    this.followConfig();
    return this.version;
  }

  get hasRules(): boolean {
    this.followConfig();
    return this.needsChecks;
  }

  get isOpen(): boolean {
    return !this.hasRules || this.verdict === 'open';
  }

  isDueForCheck(isIdle: boolean): boolean {
    if (!this.hasRules) return false;
    const isOld = isIdle && this.verdict === 'open' && performance.now() - this.checkedAt > RECHECK_MS;
    return this.verdict === 'unchecked' || isOld;
  }

  roleMayChange(): void {
    this.verdict = 'unchecked';
    this.latest = undefined;
  }

  /** Settles the verdict. A failure restricts the session, and its next statement meets the same failure. */
  async check(): Promise<void> {
    await this.read().catch((error: unknown) => {
      if (!(error instanceof PgError)) throw error;
    });
  }

  /** The access to hold a plain statement to, or undefined if it may pass. */
  async restriction({ mustBeCurrent }: { mustBeCurrent: boolean }): Promise<Access | undefined> {
    if (this.isOpen) return undefined;
    const access = !mustBeCurrent && this.latest ? this.latest : await this.read();
    if (access.plainSql === 'passthrough') return undefined;
    checkStartupSettings(this.startup);
    return access;
  }

  private async read(): Promise<Access> {
    const version = this.rulesVersion;
    this.verdict = 'restricted';
    this.latest = undefined;
    const access = await this.parts.access.accessFor(this.session);
    if (version !== this.rulesVersion) return this.read();
    if (access.plainSql === 'passthrough') this.verdict = 'open';
    this.checkedAt = performance.now();
    return (this.latest = access);
  }

  private followConfig(): void {
    const [before, now] = [this.config, this.parts.config()];
    if (now === before) return;
    this.config = now;
    if (hasSameRoleRules(now, before)) return;
    this.version++;
    this.needsChecks = hasRoleRules(now);
    this.roleMayChange();
  }
}
