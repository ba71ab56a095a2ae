import { holdsCodes, labelCodesHint } from '../prompt/codes.js';
import { fieldOf, isKeyField, type Table } from '../prompt/outline.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { isFunctionWord, mentions, stemsOf } from '../prompt/words.js';
import { numberOf, textOf } from '../sql/expressions.js';
import { comparisonsOf, isEquality, type Comparison } from './comparisons.js';
import type { Doubt } from './doubt.js';
import { numbersIn, timesStated, writtenNumbers } from './numbers.js';
import { bindingOf, ownReferences, qualifiedName, type Scope } from './scopes.js';

const RELATIVE_TIME =
  /\b(today|tomorrow|yesterday|ago|overdue|(this|last|next|past|previous|coming) (\w+ )?(hour|day|week|month|quarter|year)s?(?! of\b))\b/i;
const NEGATION = /\b(not|never|without|except|excluding)\b|\w+n't\b/i;
const NEGATIVE_SQL = /\b(not|null|except|false)\b|<>|!=|[<>]|= 0\b|'(n|no|f)'/i;

/** Postgres reads `status = '3'` as a number too. */
function numberComparedBy({ field, constant }: Comparison): number | undefined {
  const text = textOf(constant) ?? '';
  return field.column.family === 'int' && /^-?\d+$/.test(text) ? Number(text) : numberOf(constant);
}

/** `said` is all that the model was told for this question. The 3 of "top 3" is one of `limits`, and gives no code. */
function doubtComparedNumber(comparison: Comparison, said: string, limits: readonly number[]): Doubt[] {
  const number = numberComparedBy(comparison);
  if (number === undefined) return [];
  const { field } = comparison;
  const table = comparison.source.table!;
  if (isEquality(comparison) && isKeyField(table, field) && mentions(said, `${number} ${table.name}`)) {
    return [{ factor: 0.05, reason: `The question asks for ${number} rows, and not for the row numbered ${number}.` }];
  }
  if (numbersIn(field.column.comment ?? '').has(number)) return [];
  if (holdsCodes(field.column)) {
    const timesAsLimit = Number(number !== 1 && limits.includes(number));
    if (timesStated(Math.abs(number), said) > timesAsLimit) return [];
    const reason = `Nothing says what ${number} means in "${table.relation.name}.${field.column.name}".`;
    return [{ factor: 0, reason, hint: labelCodesHint(table.relation, field.column) }];
  }
  const isGiven = number === 0 || number === 1 || numbersIn(said).has(Math.abs(number));
  return isGiven ? [] : [{ factor: 0.05, reason: `The question does not give the number ${number}.` }];
}

/** Numbers that the query compares with or counts to, and that the question does not give. */
function doubtInventedNumbers(scopes: readonly Scope[], { text, glossary, values }: LinkedQuestion): Doubt[] {
  const said = [text, ...glossary, ...values.map(({ value }) => value)].join(' ');
  const given = numbersIn(said);
  const limits = scopes.flatMap(({ select }) => numberOf(select.limitCount) ?? []);
  const comparisons = scopes.flatMap((scope) => comparisonsOf(scope));
  return [
    ...limits
      .filter((limit) => limit !== 1 && !given.has(limit))
      .map((limit) => ({ factor: 0.2, reason: `The question does not ask for ${limit} rows.` })),
    ...comparisons.flatMap((comparison) => doubtComparedNumber(comparison, said, limits)),
  ];
}

/** The numbers of a query, with those that it says another way: 2 weeks as 14 days, or 2024 by the day after its end. */
function numbersUsedBy(sql: string, question: string): Set<number> {
  const yearEnd = /\bafter\b/i.test(question) ? />= *'(\d{4})-01-01/g : /< *'(\d{4})-01-01/g;
  const yearsEnded = [...sql.matchAll(yearEnd)].map(([, year]) => Number(year) - 1);
  const weeks = [...sql.matchAll(/(\d+) days/gi)].map(([, days]) => Number(days) / 7);
  const months = [...sql.matchAll(/(\d+) years?'/gi)].map(([, years]) => Number(years) * 12);
  return new Set([...numbersIn(sql), ...(/\bbefore\b/i.test(question) ? [] : yearsEnded), ...weeks, ...months]);
}

/** Whether the query counts from now, and in the direction that the question does. */
function expressesTime(sql: string, phrase: string): boolean {
  if (/^(last|past|previous|yesterday|ago)/i.test(phrase))
    return /(current_\w+|now ?\(\))\)* ?-|- ?(current_|now)|\bage ?\(/i.test(sql);
  if (/^(next|coming|tomorrow)/i.test(phrase)) return /(current_\w+|now ?\(\))\)* ?\+|- ?(current_|now)/i.test(sql);
  return /current_|now ?\(/i.test(sql);
}

/** Conditions of the question that left no trace in the query. */
function doubtDroppedConditions(sql: string, { text, values, outline }: LinkedQuestion): Doubt[] {
  const used = numbersUsedBy(sql, text);
  const isSchemaWord = (mention: string) =>
    outline.some((table) => [table, ...table.fields].some(({ name }) => mentions(name, mention)));
  const isUsed = (mention: string) => values.some((found) => found.mention === mention && mentions(sql, found.value));
  const droppedNumbers = writtenNumbers(text).filter((readings) => !readings.some((value) => used.has(value)));
  const droppedValues = values.filter(
    ({ mention }) => !isUsed(mention) && !mentions(sql, mention) && !isSchemaWord(mention),
  );
  const relativeTime = RELATIVE_TIME.exec(text)?.[0];

  const dropped = (what: string | number, factor: number) => ({ factor, reason: `The query does not use "${what}".` });
  return [
    ...droppedNumbers.map(([number]) => dropped(number!, 0.2)),
    ...[...new Set(droppedValues.map(({ mention }) => mention))].map((mention) => dropped(mention, 0.4)),
    ...(relativeTime && !expressesTime(sql, relativeTime) && !mentions(sql, relativeTime)
      ? [dropped(relativeTime, 0.3)]
      : []),
    ...(NEGATION.test(text) && !NEGATIVE_SQL.test(sql) ? [dropped(NEGATION.exec(text)![0], 0.4)] : []),
  ];
}

/** Words of the question that name a table, or a column of a table it reads, and that the query has no name for. */
function doubtUnusedNames(sql: string, scopes: readonly Scope[], { text, outline, values }: LinkedQuestion): Doubt[] {
  const tables = scopes.flatMap(({ sources }) => sources.flatMap(({ table }) => table ?? []));
  const columns = scopes.flatMap(ownReferences).map((ref) => qualifiedName(ref).name);
  const used = [sql, ...columns, ...tables.map(({ name }) => name), ...values.map(({ mention }) => mention)];
  const usedLetters = stemsOf(used.join(' ')).join('');
  const fields = /(select|\.) ?\*/i.test(sql) ? [] : tables.flatMap((table) => table.fields);
  const names = new Set([...outline, ...fields].flatMap(({ name }) => stemsOf(name)));
  const unused = [...new Set(stemsOf(text))].filter(
    (stem) => names.has(stem) && !isFunctionWord(stem) && !usedLetters.includes(stem),
  );
  return unused.map((stem) => ({ factor: 0.6, reason: `The query has nothing for "${stem}".` }));
}

function hasSchemaInName({ name, relation }: Table): boolean {
  return stemsOf(name)
    .join(' ')
    .startsWith(`${stemsOf(relation.schema).join(' ')} `);
}

/** Tables of one name in several schemas, where neither the question nor the search path has chosen. */
function doubtNamesakes(scopes: readonly Scope[], { outline }: LinkedQuestion): Doubt[] {
  const bindings = scopes.flatMap((scope) => ownReferences(scope).flatMap((ref) => bindingOf(scope, ref) ?? []));
  return scopes.flatMap(({ sources }) =>
    sources.flatMap(({ table }) => {
      if (!table || !hasSchemaInName(table)) return [];
      const used = bindings.filter(({ source }) => source.table === table).map(({ field }) => field.name);
      const rival = outline.find(
        (other) =>
          other !== table && other.relation.name === table.relation.name && used.every((name) => fieldOf(other, name)),
      );
      if (!rival) return [];
      const { schema, name } = table.relation;
      const reason = `Both "${schema}" and "${rival.relation.schema}" have a table "${name}".`;
      return [{ factor: 0.1, reason, hint: `Name the schema in the question, as in "${schema} ${name}".` }];
    }),
  );
}

/** Where a query says less or more than its question does. */
export function doubtFaithfulness(sql: string, scopes: readonly Scope[], question: LinkedQuestion): Doubt[] {
  return [
    ...doubtInventedNumbers(scopes, question),
    ...doubtDroppedConditions(sql, question),
    ...doubtUnusedNames(sql, scopes, question),
    ...doubtNamesakes(scopes, question),
  ];
}
