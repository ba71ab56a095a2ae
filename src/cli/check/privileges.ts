import type pg from 'pg';

export interface Privilege {
  /** The columns that the role can select, by any route. */
  readonly columns: readonly string[];
  /** The routes that revoking from the role itself leaves open. */
  readonly alsoThrough: readonly string[];
}

const PRIVILEGES_SQL = `
SELECT c.oid::int8,
  ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a
    WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
      AND pg_catalog.has_column_privilege(me.oid, c.oid, a.attnum, 'SELECT') ORDER BY a.attnum) AS columns,
  ARRAY(SELECT 'PUBLIC' WHERE pg_catalog.has_any_column_privilege('public', c.oid, 'SELECT')
    UNION ALL SELECT 'being a superuser' WHERE me.rolsuper
    UNION ALL SELECT 'owning it' WHERE c.relowner = me.oid
    UNION ALL SELECT 'role ' || r.rolname FROM pg_catalog.pg_auth_members m JOIN pg_catalog.pg_roles r ON r.oid = m.roleid
      WHERE m.member = me.oid AND pg_catalog.has_any_column_privilege(r.oid, c.oid, 'SELECT')) AS "alsoThrough"
FROM pg_catalog.pg_class c, pg_catalog.pg_roles me
WHERE me.rolname = $1 AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND pg_catalog.has_any_column_privilege(me.oid, c.oid, 'SELECT')`;

/** By oid, the relations that a role can select from. Any role may ask this about any other. */
export async function readPrivileges(client: pg.Client, role: string): Promise<Map<number, Privilege>> {
  const { rows } = await client.query<Privilege & { oid: string }>(PRIVILEGES_SQL, [role]);
  return new Map(rows.map((row) => [Number(row.oid), row]));
}
