import pluralize from 'pluralize';
import type { TypeFamily } from '../../catalog/relation.js';
import { holdsCodes } from '../../prompt/codes.js';
import { isKeyField, type Field, type Table } from '../../prompt/outline.js';
import { singular, wordsOf } from '../../prompt/words.js';
import type { Random } from '../random.js';

const TABLE_PREFIX = /^(tbl|dim|fact|fct|stg|app|v|vw|mv) /;
const PLUMBING = /(^|_)(id|uuid|guid|key|hash|digest|token|salt|password|lock_version)$/;
const LABEL = /(^|_)(name|title|subject|label|email)$/;

/** What people say for an abbreviation, or in place of a common word. */
const OTHER_WORDS = new Map(
  Object.entries({
    acct: 'account',
    addr: 'address',
    amt: 'amount',
    bal: 'balance',
    cd: 'code',
    cnt: 'count',
    cust: 'customer',
    dept: 'department',
    descr: 'description',
    dob: 'date of birth',
    dt: 'date',
    emp: 'employee',
    nm: 'name',
    num: 'number',
    org: 'organisation',
    pct: 'percentage',
    prod: 'product',
    qty: 'quantity',
    ts: 'time',
    txn: 'transaction',
    customer: 'client',
    employee: 'staff member',
    email: 'email address',
    phone: 'phone number',
    salary: 'pay',
    supplier: 'vendor',
    vendor: 'supplier',
  }),
);

function spoken(words: readonly string[], random: Random): string {
  return words.map((word) => (random.chance(0.5) && OTHER_WORDS.get(word)) || word).join(' ');
}

/** What one row of the table is called. */
export function thing({ name }: Table, random: Random): string {
  return spoken(wordsOf(name).join(' ').replace(TABLE_PREFIX, '').split(' ').map(singular), random);
}

export function things(table: Table, random: Random): string {
  return pluralize.plural(thing(table, random));
}

/** What a column is called: `shipped_at` is the shipped date, and `price_cents` the price. */
export function attribute({ name }: Field, random: Random): string {
  const words = wordsOf(name)
    .join(' ')
    .replace(/ (at|on)$/, ' date')
    .replace(/^(is|has) | cents$/, '');
  return spoken(words.split(' '), random);
}

/** What happened at a date, where its name says so: "shipped" for `shipped_at`. */
export function event({ name }: Field): string | undefined {
  return /^([a-z]+ed)(_at|_on|_date)?$/.exec(name)?.[1];
}

/** The fields that people ask about, of any of these types if some are given. */
export function askable(table: Table, ...families: TypeFamily[]): Field[] {
  return table.fields.filter(
    (field) =>
      !isKeyField(table, field) &&
      !PLUMBING.test(field.name) &&
      (families.length === 0 || families.includes(field.column.family)),
  );
}

export function measures(table: Table): Field[] {
  return askable(table, 'int', 'numeric').filter(({ column }) => !holdsCodes(column));
}

export function dates(table: Table): Field[] {
  return askable(table, 'date', 'timestamp');
}

/** The fields that tell one row from another. */
export function labels(table: Table): Field[] {
  return askable(table, 'text').filter(({ name }) => LABEL.test(name));
}

export function categories(table: Table): Field[] {
  const coded = askable(table, 'int').filter(({ column }) => holdsCodes(column));
  return [...askable(table, 'text', 'enum').filter(({ name }) => !LABEL.test(name)), ...coded];
}
