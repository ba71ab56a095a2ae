import { LRUCache } from 'lru-cache';
import type { Session } from '../db/session.js';
import type { Catalog } from './catalog.js';
import { readFingerprint, type SessionState } from './change.js';
import { readCatalog } from './read-catalog.js';

/** Over all cached catalogs. A column takes about 300 bytes. */
const MAX_COLUMNS = 400_000;
/** What a catalog's system relations and routines take, counted in columns. */
const FIXED_SIZE = 2000;

interface Cached {
  readonly catalog: Catalog;
  readonly fingerprint: string;
  /** When the fingerprint was last found unchanged. */
  dataVersion: string;
}

/** Catalogs by database and role. One is read again only after a commit, and then only if its fingerprint changed. */
export class CatalogCache {
  readonly #cached = new LRUCache<string, Cached>({ maxSize: MAX_COLUMNS, sizeCalculation: sizeOf });

  /** `state` is read before the fingerprint, and that before the catalog, so a race costs only an extra reading. */
  async catalogFor(session: Session, { identity, dataVersion }: SessionState): Promise<Catalog> {
    const key = JSON.stringify([identity.database, identity.loginRole, identity.role]);
    const cached = this.#cached.get(key);
    if (cached?.dataVersion === dataVersion) return cached.catalog;

    const fingerprint = await readFingerprint(session);
    if (cached?.fingerprint === fingerprint) {
      cached.dataVersion = dataVersion ?? cached.dataVersion;
      return cached.catalog;
    }

    const catalog = await readCatalog(session);
    // Uncommitted DDL is this session's alone, and a second change to the same row would leave the fingerprint as it is.
    if (dataVersion === null) return catalog;

    const readMeanwhile = this.#cached.get(key);
    if (readMeanwhile?.fingerprint === fingerprint) return readMeanwhile.catalog;
    this.#cached.set(key, { catalog, fingerprint, dataVersion });
    return catalog;
  }
}

/** A catalog larger than the whole cache still gets in, alone. */
function sizeOf({ catalog }: Cached): number {
  const columns = [...catalog.entries.values()].reduce((sum, entry) => sum + entry.columnNames.length, 0);
  return Math.min(FIXED_SIZE + columns, MAX_COLUMNS);
}
