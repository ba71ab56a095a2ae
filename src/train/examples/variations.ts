import pluralize from 'pluralize';
import type { Outline } from '../../prompt/outline.js';
import { quoteLiteral, quoteName } from '../../sql/print.js';
import type { Random } from '../random.js';
import type { Target } from './target.js';

function namingStyle(random: Random): { table: (name: string) => string; field: (name: string) => string } {
  const same = (name: string) => name;
  const prefix = random.pick(['tbl_', 'dim_', 'app_', 'stg_']);
  const flipNumber = (name: string) => (pluralize.isPlural(name) ? pluralize.singular(name) : pluralize.plural(name));
  return {
    table: random.chance(0.15) ? flipNumber : random.chance(0.06) ? (name) => prefix + name : same,
    field: random.chance(0.08) ? (name) => name.replaceAll('_', '') : same,
  };
}

/** The same schema in another team's naming style. */
export function restyled(outline: Outline, random: Random): Outline {
  const style = namingStyle(random);
  const renamed = outline.map((table) => ({
    ...table,
    name: style.table(table.name),
    fields: table.fields.map((field) => ({ ...field, name: style.field(field.name) })),
    keys: table.keys.map(({ columns, to, toColumns }) => ({
      columns: columns.map(style.field),
      to: style.table(to),
      toColumns: toColumns.map(style.field),
    })),
  }));
  const areUsable = (named: readonly { name: string }[]) =>
    new Set(named.map(({ name }) => name)).size === named.length && named.every(({ name }) => quoteName(name) === name);
  return areUsable(renamed) && renamed.every(({ fields }) => areUsable(fields)) ? renamed : outline;
}

/** Applied to good and bad questions alike, so that tidiness says nothing about the label. */
export function retyped(question: string, random: Random): string {
  if (random.chance(0.15))
    return question.replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase()).replace(/\s*[?.]$/, '');
  if (random.chance(0.1)) return question.replace(/^\p{Ll}/u, (first) => first.toUpperCase());
  return question;
}

/** The question as a dashboard would ask it, with `$1` for a value whose column it names. */
export function withBoundValue(question: string, target: Target): { question: string; sql: string } | undefined {
  const [literal] = target.literals;
  const at = literal ? question.toLowerCase().indexOf(literal.value.toLowerCase()) : -1;
  if (!literal || at < 0) return undefined;
  const before = question.slice(0, at).replace(/['"]$/, '');
  const after = question.slice(at + literal.value.length).replace(/^['"]/, '');
  const [head, tail, ...others] = target.sql.split(quoteLiteral(literal.value));
  const readsAsValue =
    /\b(in|of|for|from|by|at|to|is|named|called|status|type|category) $/.test(before) && !/^\w/.test(after);
  return readsAsValue && tail !== undefined && others.length === 0
    ? { question: `${before}$1${after}`, sql: `${head}$1${tail}` }
    : undefined;
}
