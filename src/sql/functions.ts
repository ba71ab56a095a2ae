export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const AGGREGATES = wordSet(`
  count sum avg min max any_value every bool_and bool_or bit_and bit_or bit_xor
  array_agg string_agg json_agg jsonb_agg json_object_agg jsonb_object_agg json_agg_strict jsonb_agg_strict
  range_agg range_intersect_agg mode percentile_cont percentile_disc
  stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp
  regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy
`);

const WINDOW = `
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value`;

const NUMBERS = `
  abs cbrt ceil ceiling degrees div erf erfc exp factorial floor gcd lcm ln log log10 min_scale mod pi pow power
  radians random random_normal gamma lgamma round scale sign sqrt trim_scale trunc width_bucket num_nulls num_nonnulls
  sin cos tan cot asin acos atan atan2 sind cosd tand cotd asind acosd atand atan2d sinh cosh tanh asinh acosh atanh`;

const TEXT = `
  ascii bit_count bit_length btrim casefold char_length character_length chr concat concat_ws convert_from convert_to
  crc32 decode encode format get_bit get_byte initcap is_normalized left length like_escape lower lpad ltrim md5
  normalize octet_length overlay parse_ident position quote_ident quote_literal quote_nullable regexp_count
  regexp_instr regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table
  regexp_substr repeat replace reverse right rpad rtrim sha224 sha256 sha384 sha512 similar_to_escape split_part
  starts_with string_to_array string_to_table strpos substr substring to_ascii to_bin to_char to_hex to_number to_oct
  translate unistr upper convert set_bit set_byte hashtext hashtextextended pg_collation_for pg_size_pretty`;

const TIME = `
  age clock_timestamp date_add date_bin date_part date_subtract date_trunc extract isfinite justify_days justify_hours
  justify_interval make_date make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp
  timezone to_date to_timestamp transaction_timestamp`;

const ARRAYS_AND_RANGES = `
  array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position array_positions
  array_prepend array_remove array_replace array_reverse array_sample array_shuffle array_sort array_to_string array_upper cardinality
  generate_series generate_subscripts trim_array unnest
  int4range int8range numrange daterange tsrange tstzrange multirange isempty lower_inc lower_inf upper_inc upper_inf
  range_merge enum_first enum_last enum_range`;

const JSON_IN_BOTH_FORMS = `
  array_elements array_elements_text array_length build_array build_object each each_text extract_path
  extract_path_text object object_keys strip_nulls to_record to_recordset typeof`.replace(/\w+/g, 'json_$& jsonb_$&');

const JSON_OTHERS = `
  to_json to_jsonb row_to_json array_to_json jsonb_contains jsonb_exists jsonb_exists_all jsonb_exists_any
  jsonb_insert jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first
  jsonb_pretty jsonb_set jsonb_set_lax jsonb_path_exists_tz jsonb_path_match_tz jsonb_path_query_tz
  jsonb_path_query_array_tz jsonb_path_query_first_tz`;

// ts_stat and ts_rewrite are absent because they run a query given as text.
const SEARCH = `
  to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery setweight strip ts_headline ts_rank
  ts_rank_cd tsvector_to_array array_to_tsvector ts_delete ts_filter numnode`;

const OTHER_TYPES = `
  abbrev broadcast family host hostmask masklen netmask network set_masklen inet_same_family
  point box circle path polygon area center radius gen_random_uuid uuid_extract_timestamp uuid_extract_version pg_typeof
  bool date float4 float8 int2 int4 int8 interval name numeric text time timestamp timestamptz`;

const CONTRIB = `
  similarity word_similarity strict_word_similarity unaccent levenshtein soundex difference metaphone dmetaphone`;

/**
 * Functions that read no table and change nothing. They are listed by name because volatility does not tell:
 * table_to_xml is STABLE and reads any table, while random is VOLATILE and harmless.
 */
export const PURE_FUNCTIONS: ReadonlySet<string> = new Set([
  ...AGGREGATES,
  ...wordSet([WINDOW, NUMBERS, TEXT, TIME, ARRAYS_AND_RANGES, JSON_IN_BOTH_FORMS, JSON_OTHERS].join(' ')),
  ...wordSet([SEARCH, OTHER_TYPES, CONTRIB].join(' ')),
]);

/** The columns of a function in FROM that names its own. Any other has one column, named after its alias. */
export function outputColumnsOf(functionName: string): readonly string[] | undefined {
  if (/^jsonb?_each(_text)?$/.test(functionName)) return ['key', 'value'];
  if (/^jsonb?_array_elements(_text)?$/.test(functionName)) return ['value'];
  return SYSTEM_OUTPUT_COLUMNS.get(functionName);
}

const SYSTEM_OUTPUT_COLUMNS = new Map([
  ['_pg_expandarray', ['x', 'n']],
  ['aclexplode', ['grantor', 'grantee', 'privilege_type', 'is_grantable']],
  ['pg_get_keywords', ['word', 'catcode']],
  ['pg_options_to_table', ['option_name', 'option_value']],
  ['pg_partition_ancestors', ['relid']],
  ['pg_partition_tree', ['relid', 'parentrelid', 'isleaf', 'level']],
]);
