import type { FuncCall, Node, RangeVar, TypeName } from '@pgsql/types';
import type { CatalogEntry } from '../catalog/catalog.js';
import type { Access } from '../policy/access.js';
import { textConstant, textOf } from '../sql/expressions.js';
import { wordSet } from '../sql/functions.js';
import { nameParts, stringNodes } from '../sql/tree.js';
import { GuardError } from './guard-error.js';
import { checkShow } from './settings.js';
import { findRelation } from './tables.js';

/** These hold names and definitions. Left out: statistics, other sessions, statement texts, large objects, logins. */
const CATALOGS = wordSet(`
  pg_aggregate pg_am pg_amop pg_amproc pg_attrdef pg_attribute pg_auth_members pg_cast pg_class pg_collation
  pg_constraint pg_conversion pg_database pg_default_acl pg_depend pg_description pg_enum pg_event_trigger
  pg_extension pg_foreign_data_wrapper pg_foreign_server pg_foreign_table pg_index pg_inherits pg_language
  pg_namespace pg_opclass pg_operator pg_opfamily pg_partitioned_table pg_policy pg_proc pg_publication
  pg_publication_namespace pg_publication_rel pg_range pg_rewrite pg_sequence pg_shdepend pg_shdescription
  pg_statistic_ext pg_tablespace pg_trigger pg_ts_config pg_ts_dict pg_ts_parser pg_ts_template pg_type
  pg_available_extensions pg_group pg_indexes pg_matviews pg_policies pg_roles pg_rules pg_settings pg_tables
  pg_timezone_abbrevs pg_timezone_names pg_user pg_views
`);

const FUNCTIONS = wordSet(`
  version current_database current_schema current_schemas pg_backend_pid pg_client_encoding pg_is_in_recovery
  pg_my_temp_schema pg_is_other_temp_schema pg_postmaster_start_time pg_encoding_to_char pg_char_to_encoding
  getdatabaseencoding pg_advisory_unlock_all
  format_type oidvectortypes obj_description col_description shobj_description acldefault aclexplode
  pg_get_constraintdef pg_get_expr pg_get_function_arguments pg_get_function_identity_arguments
  pg_get_function_result pg_get_functiondef pg_get_function_sqlbody pg_get_indexdef pg_get_keywords
  pg_get_partition_constraintdef pg_get_partkeydef pg_get_ruledef pg_get_serial_sequence pg_get_statisticsobjdef
  pg_get_statisticsobjdef_columns pg_get_triggerdef pg_get_userbyid pg_get_viewdef pg_options_to_table
  pg_index_column_has_property pg_index_has_property pg_indexam_has_property pg_partition_ancestors
  pg_partition_root pg_partition_tree pg_relation_is_publishable pg_relation_is_updatable pg_column_is_updatable
  pg_tablespace_location pg_database_size pg_indexes_size pg_relation_size pg_table_size pg_total_relation_size
  pg_collation_is_visible pg_function_is_visible pg_opclass_is_visible pg_operator_is_visible pg_table_is_visible
  pg_type_is_visible has_any_column_privilege has_column_privilege has_database_privilege has_function_privilege
  has_schema_privilege has_sequence_privilege has_table_privilege has_type_privilege pg_has_role
  to_regclass to_regnamespace to_regproc to_regprocedure to_regrole to_regtype
`);

const TYPES = wordSet(`
  regclass regcollation regdictionary regnamespace regoper regoperator regproc regprocedure regrole regtype
  aclitem int2vector oidvector pg_node_tree
`);

/** The system relation that a name means, if any. Throws for one that holds more than definitions. */
export function findSystemRelation(range: RangeVar, access: Access): CatalogEntry | undefined {
  const { schemaname, relname } = range;
  const schemas = schemaname ? [schemaname] : ['pg_catalog', ...access.identity.searchPath];
  const entry = access.schema.definitions.systemEntries.find(
    ({ schema, name }) => name === relname && schemas.includes(schema),
  );
  // A search path that has information_schema usually has it last, behind the database's own `tables` or `columns`.
  if (!entry || (entry.schema !== 'pg_catalog' && findRelation(range, access))) return undefined;

  const isAllowed = entry.schema === 'pg_catalog' ? CATALOGS.has(entry.name) : !entry.name.includes('user_mapping');
  if (isAllowed) return entry;
  throw new GuardError('catalog', `permission denied for system relation ${entry.name}`, {
    detail: 'This role can read only the catalogs that hold names and definitions.',
  });
}

/** Whether a call is one that tools make to learn about the server. If so, it is pinned to the built-in function. */
export function admitBrowsingCall(call: FuncCall): boolean {
  const [name = '', schema = 'pg_catalog'] = nameParts(call.funcname).toReversed();
  if (schema === 'information_schema') return name.startsWith('_pg_');
  if (schema !== 'pg_catalog') return false;

  const [first, ...others] = call.args ?? [];
  // asyncpg turns the JIT off around its type look-ups.
  const switchesJit = name === 'set_config' && textOf(first) === 'jit';
  if (name === 'current_setting' && first) call.args = [builtInSettingName(first), ...others];
  else if (!FUNCTIONS.has(name) && !switchesJit) return false;
  call.funcname = stringNodes('pg_catalog', name);
  return true;
}

/** A computed name cannot be checked here, so it loses its dots, without which it names no custom setting. */
function builtInSettingName(name: Node): Node {
  const written = textOf(name);
  if (written !== undefined) {
    checkShow(written);
    return name;
  }
  const args = [name, textConstant('.'), textConstant('_')];
  return { FuncCall: { funcname: stringNodes('pg_catalog', 'translate'), args } };
}

export function admitBrowsingType(type: TypeName): boolean {
  const [name = '', schema = 'pg_catalog'] = nameParts(type.names).toReversed();
  if (schema === 'information_schema') return true;
  if (schema !== 'pg_catalog' || !TYPES.has(name)) return false;
  type.names = stringNodes('pg_catalog', name);
  return true;
}
