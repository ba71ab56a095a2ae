import { CatalogCache } from '../catalog/catalog-cache.js';
import type { Catalog } from '../catalog/catalog.js';
import { isSnapshotSuperseded, readSessionState } from '../catalog/change.js';
import type { Config } from '../config/config.js';
import { PgError } from '../db/pg-error.js';
import type { AccessSource, Identity } from './access.js';
import { applyPolicy, type Policy } from './policy.js';

/** `config` is called for every access, so a reloaded one takes effect at once. */
export function createAccessSource(config: () => Config): AccessSource {
  const catalogs = new CatalogCache();
  const policies = new WeakMap<Catalog, { config: Config; policy: Promise<Policy> }>();

  function policyFor(catalog: Catalog, identity: Identity): Promise<Policy> {
    const current = config();
    const known = policies.get(catalog);
    if (known?.config === current) return known.policy;
    const policy = applyPolicy(catalog, current, identity);
    policies.set(catalog, { config: current, policy });
    return policy;
  }

  return {
    async accessFor(session) {
      const state = await readSessionState(session);
      const { identity, dataVersion, keepsSnapshot } = state;
      const catalog = await catalogs.catalogFor(session, state);
      const { schema, limits, plainSql, verifiedOnly } = await policyFor(catalog, identity);

      // Postgres checks privileges against the newest catalog, but rules were checked against the snapshot's.
      if (keepsSnapshot && schema.hasRules && (await isSnapshotSuperseded(session))) throw schemaChanged();
      return { identity, schema, limits, plainSql, verifiedOnly, dataVersion };
    },
  };
}

function schemaChanged(): PgError {
  return new PgError({
    code: '40001',
    message: 'could not check access because a table or view was redefined after this transaction began',
    hint: 'The transaction might succeed if retried.',
  });
}
