/**
 * Keeps the client's search_path out of these queries, and spares them the JIT's start-up time. The catalogs'
 * statistics lag after a migration, when a nested loop over every table would be quadratic.
 */
export const CATALOG_SETTINGS = { search_path: 'pg_catalog, pg_temp', jit: 'off', enable_nestloop: 'off' };

const RELATIONS = `
rel AS MATERIALIZED (
  SELECT c.oid, n.nspname, c.relname, c.relkind, c.reltuples, c.relispartition,
    n.nspname IN ('pg_catalog', 'information_schema') AS system,
    CASE WHEN NOT has_schema_privilege(n.oid, 'USAGE') THEN 'no usage'
      WHEN has_any_column_privilege(c.oid, 'SELECT') IS NOT TRUE THEN 'no select'
      WHEN NOT c.relispopulated THEN 'not populated' END AS unreadable
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
)`;

const TYPES = `
extension_member AS MATERIALIZED (
  SELECT classid, objid FROM pg_depend WHERE deptype = 'e'
), domain_base AS (
  SELECT oid, typbasetype AS base FROM pg_type WHERE typtype = 'd'
  UNION ALL
  SELECT d.oid, t.typbasetype FROM domain_base d JOIN pg_type t ON t.oid = d.base AND t.typtype = 'd'
), column_type AS MATERIALIZED (
  SELECT used.oid,
    CASE WHEN t.typtype = 'e' THEN 'enum'
      WHEN t.typcategory = 'A' THEN 'array'
      WHEN t.typcategory = 'S' THEN 'text'
      WHEN t.typnamespace <> 'pg_catalog'::regnamespace THEN 'other'
      WHEN t.typname IN ('int2', 'int4', 'int8') THEN 'int'
      WHEN t.typname IN ('numeric', 'float4', 'float8', 'money') THEN 'numeric'
      WHEN t.typname IN ('timestamp', 'timestamptz') THEN 'timestamp'
      WHEN t.typname IN ('time', 'timetz') THEN 'time'
      WHEN t.typname IN ('json', 'jsonb') THEN 'json'
      WHEN t.typname IN ('bool', 'date', 'interval', 'uuid') THEN t.typname::text
      ELSE 'other' END AS family,
    (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid IN (t.oid, t.typelem)) AS labels
  FROM (SELECT DISTINCT atttypid AS oid FROM pg_attribute) used
  LEFT JOIN domain_base d ON d.oid = used.oid
  JOIN pg_type t ON t.oid = coalesce(d.base, used.oid) AND t.typtype <> 'd'
)`;

const ROUTINES = `
proc AS MATERIALIZED (
  SELECT oid, proname, pronamespace,
    CASE WHEN pronamespace = 'pg_catalog'::regnamespace THEN 'builtin'
      WHEN oid IN (SELECT objid FROM extension_member WHERE classid = 'pg_proc'::regclass) THEN 'extension'
      ELSE 'user' END AS origin
  FROM pg_proc
), operator AS (
  SELECT o.oprname,
    CASE WHEN o.oprnamespace = 'pg_catalog'::regnamespace THEN 'builtin'
      WHEN o.oid IN (SELECT objid FROM extension_member WHERE classid = 'pg_operator'::regclass) THEN 'extension'
      ELSE 'user' END AS origin
  FROM pg_operator o
)`;

// pg_depend records neither built-in functions nor system catalogs, and pg_get_viewdef waits for locks.
// The stored query tree names every relation and function by oid, casts and operators included.
const VIEWS = `
view_use AS MATERIALIZED (
  SELECT DISTINCT w.ev_class, found[1] = 'relid' AS is_relation, found[2]::oid AS used
  FROM pg_rewrite w JOIN rel ON rel.oid = w.ev_class AND NOT rel.system,
    regexp_matches(w.ev_action::text COLLATE "C", ':(relid|funcid|opfuncid|aggfnoid|winfnoid) ([0-9]+)', 'g') found
  WHERE w.ev_type = '1'
), view_read AS (
  SELECT ev_class, json_agg(used::int8) AS reads FROM view_use
  WHERE is_relation AND used NOT IN (0, ev_class) GROUP BY 1
), view_call AS (
  SELECT ev_class,
    json_agg(CASE origin WHEN 'user' THEN pronamespace::regnamespace || '.' ELSE '' END || proname) AS calls
  FROM view_use JOIN proc ON proc.oid = used AND NOT is_relation
  WHERE origin = 'user' OR used NOT IN (SELECT castfunc FROM pg_cast UNION SELECT oprcode::oid FROM pg_operator)
  GROUP BY 1
)`;

const ROLES = `
held_role AS (
  SELECT rolname AS holder, oid FROM pg_roles WHERE rolname IN (session_user, current_user)
  UNION
  SELECT holder, m.roleid FROM pg_auth_members m JOIN held_role ON held_role.oid = m.member
)`;

const columnNames = (relation: string, numbers: string) => `ARRAY(
  SELECT a.attname FROM unnest(${numbers}) WITH ORDINALITY k(num, place)
  JOIN pg_attribute a ON a.attrelid = ${relation} AND a.attnum = k.num ORDER BY k.place)`;

const GENERATED_FROM = `ARRAY(SELECT (regexp_matches(d.adbin::text, ':varattno ([0-9]+)', 'g'))[1]::int2)`;

const ENTRY = `json_build_object(
  'oid', rel.oid::int8, 'schema', nspname, 'name', relname, 'isPartition', relispartition, 'unreadable', unreadable,
  'kind', CASE relkind WHEN 'r' THEN 'table' WHEN 'p' THEN 'partitioned table' WHEN 'v' THEN 'view'
    WHEN 'm' THEN 'materialized view' ELSE 'foreign table' END,
  'columnNames', ARRAY(
    SELECT attname FROM pg_attribute WHERE attrelid = rel.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
  'parents', ARRAY(SELECT inhparent::int8 FROM pg_inherits WHERE inhrelid = rel.oid),
  'generatedColumns', ARRAY(
    SELECT json_build_object('name', g.attname, 'from', ${columnNames('rel.oid', GENERATED_FROM)})
    FROM pg_attrdef d JOIN pg_attribute g ON (g.attrelid, g.attnum) = (d.adrelid, d.adnum)
    WHERE d.adrelid = rel.oid AND g.attgenerated <> ''),
  'reads', coalesce(reads, '[]'), 'calls', coalesce(calls, '[]'))`;

const DETAILS = `
granted_column AS (
  SELECT a.attrelid, json_agg(json_build_object(
    'name', a.attname, 'type', format_type(a.atttypid, a.atttypmod), 'family', t.family, 'notNull', a.attnotnull,
    'comment', d.description, 'labels', t.labels,
    'indexed', (a.attrelid, a.attnum) IN (
      SELECT i.indrelid, i.indkey[0] FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
      WHERE i.indisvalid AND i.indpred IS NULL AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'btree'))
    ) ORDER BY a.attnum) AS columns
  FROM rel JOIN pg_attribute a ON a.attrelid = rel.oid
  JOIN column_type t ON t.oid = a.atttypid
  LEFT JOIN pg_description d ON (d.classoid, d.objoid, d.objsubid) = ('pg_class'::regclass, a.attrelid, a.attnum)
  WHERE unreadable IS NULL AND NOT system AND NOT relispartition
    AND a.attnum > 0 AND NOT a.attisdropped AND has_column_privilege(a.attrelid, a.attnum, 'SELECT')
  GROUP BY 1
), key AS (
  SELECT c.conrelid, json_agg(json_build_object(
    'kind', c.contype, 'columns', ${columnNames('c.conrelid', 'c.conkey')},
    'to', c.confrelid::int8, 'toColumns', ${columnNames('c.confrelid', 'c.confkey')}) ORDER BY c.conname) AS keys
  FROM pg_constraint c WHERE c.contype IN ('p', 'u', 'f') AND c.conparentid = 0
  GROUP BY 1
)`;

const origins = (source: string, name: string) => `(
  SELECT json_agg(json_build_array(${name}, origins))
  FROM (SELECT ${name}, json_agg(DISTINCT origin) AS origins FROM ${source} GROUP BY 1) named)`;

const DATABASE = `json_build_object(
  'functions', ${origins('proc', 'proname')},
  'operators', ${origins('operator', 'oprname')},
  'types', ARRAY(
    SELECT json_build_object('schema', n.nspname, 'name', t.typname, 'printed', format_type(t.oid, NULL),
      'oids', ARRAY[t.oid, t.typarray]::int8[],
      'inExtension', t.oid IN (SELECT objid FROM extension_member WHERE classid = 'pg_type'::regclass))
    FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
    WHERE t.typtype <> 'c' AND (t.typcategory <> 'A' OR t.typtype = 'd') AND n.nspname <> 'pg_catalog'),
  'roles', json_build_object(
    'all', ARRAY(SELECT rolname FROM pg_roles),
    'ofLogin', ARRAY(SELECT rolname FROM pg_roles JOIN held_role USING (oid) WHERE holder = session_user),
    'ofCurrent', ARRAY(SELECT rolname FROM pg_roles JOIN held_role USING (oid) WHERE holder = current_user),
    'loginIsSuperuser', (SELECT rolsuper FROM pg_roles WHERE rolname = session_user)),
  'databases', ARRAY(SELECT datname FROM pg_database))`;

/**
 * One statement, so that all of it is read at one moment. The first row describes the database. Each other row is a
 * relation: its entry, and what the role may read of it.
 */
export const CATALOG_SQL = `
WITH RECURSIVE ${[RELATIONS, TYPES, ROUTINES, VIEWS, ROLES, DETAILS].join(',')}
SELECT entry, granted FROM (
  SELECT NULL::name AS nspname, NULL::name AS relname, ${DATABASE} AS entry, NULL::json AS granted
  UNION ALL
  SELECT nspname, relname, ${ENTRY}, CASE WHEN columns IS NOT NULL THEN json_build_object(
    'estimatedRows', reltuples, 'rowSecurity', row_security_active(rel.oid), 'comment', d.description,
    'columns', columns, 'keys', coalesce(keys, '[]')) END
  FROM rel
  LEFT JOIN granted_column ON attrelid = rel.oid
  LEFT JOIN key ON conrelid = rel.oid
  LEFT JOIN view_read ON view_read.ev_class = rel.oid
  LEFT JOIN view_call ON view_call.ev_class = rel.oid
  LEFT JOIN pg_description d ON (d.classoid, d.objoid, d.objsubid) = ('pg_class'::regclass, rel.oid, 0)
) catalog ORDER BY nspname NULLS FIRST, relname`;
