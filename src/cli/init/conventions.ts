import type { Column, Relation } from '../../catalog/relation.js';
import { wordsOf } from '../../prompt/words.js';
import { quoteName } from '../../sql/print.js';

/** Tables that frameworks and extensions keep for themselves, by who keeps them. */
const FRAMEWORK_TABLES: Readonly<Record<string, RegExp>> = {
  Rails: /^(ar_internal_metadata|active_storage_.+|action_mailbox_.+|solid_(queue|cache|cable)_.+|friendly_id_slugs)$/,
  Django: /^(django_.+|auth_permission|auth_group_permissions|auth_user_user_permissions)$/,
  Laravel: /^(failed_jobs|job_batches|cache_locks|password_reset_tokens|telescope_.+)$/,
  'a migration tool':
    /^(migrations|(schema|data|_prisma|__drizzle|_sqlx|typeorm|kysely)_migrations?|knex_migrations(_lock)?|pgmigrations|flyway_schema_history|databasechangelog(lock)?|alembic_version|sequelizemeta|goose_db_version|__efmigrationshistory|__diesel_schema_migrations)$/,
  'a job queue': /^(delayed_jobs|good_jobs?(_.+)?|que_jobs|oban_.+|qrtz_.+|celery_(task|taskset)meta)$/,
  'an extension': /^(spatial_ref_sys|geometry_columns|geography_columns|pg_stat_statements(_info)?)$/,
};

const DELETED_WHEN = ['deleted_at', 'discarded_at', 'deleted_on', 'deleted_date'];
const DELETED_FLAGS = ['deleted', 'is_deleted'];

const SECRET_WORDS =
  /(^|_)(password|passwd|pwd|secrets?|salt|credentials?|ssn|cvv|iban|otp|encrypted|(api|private|secret|access|hmac|signing)_?key|(credit_)?card_?number|password_?(hash|salt))(_|$)|(^|_)token(_digest|_hash)?$/;

const snakeCase = ({ name }: Column) => wordsOf(name).join('_');

export function frameworkOf({ name }: Relation): string | undefined {
  return Object.keys(FRAMEWORK_TABLES).find((framework) => FRAMEWORK_TABLES[framework]?.test(name.toLowerCase()));
}

/** The condition that leaves out rows marked as deleted. */
export function softDeleteFilter({ columns }: Relation): string | undefined {
  const when = columns.find(
    (column) =>
      DELETED_WHEN.includes(snakeCase(column)) && ['timestamp', 'date'].includes(column.family) && !column.notNull,
  );
  if (when) return `${quoteName(when.name)} IS NULL`;
  const flag = columns.find((column) => DELETED_FLAGS.includes(snakeCase(column)) && column.family === 'bool');
  return flag && `${quoteName(flag.name)} IS NOT TRUE`;
}

export function looksSecret(column: Column): boolean {
  const holdsText = ['text', 'json', 'uuid', 'array', 'other'].includes(column.family);
  return holdsText && SECRET_WORDS.test(snakeCase(column));
}
