import { holdsCodes, labelCodesHint } from '../prompt/codes.js';
import { fieldOf, isKeyField } from '../prompt/outline.js';
import type { LinkedQuestion } from '../prompt/render.js';
import { isFunctionWord, mentions, stemsOf } from '../prompt/words.js';
import { numberOf } from '../sql/expressions.js';
import { comparisonsOf, isEquality } from './comparisons.js';
import type { Doubt } from './doubt.js';
import { numbersIn, writtenNumbers } from './numbers.js';
import { bindingOf, ownReferences, qualifiedName, type Scope } from './scopes.js';

const RELATIVE_TIME =
  /\b(today|tomorrow|yesterday|ago|overdue|(this|last|next|past|previous|coming) (\w+ )?(hour|day|week|month|quarter|year)s?)\b/i;
const NEGATION = /\b(not|never|without|except|excluding)\b|\w+n't\b/i;
const NEGATIVE_SQL = /\b(not|null|except|false)\b|<>|!=|[<>]|= 0\b|'(n|no|f)'/i;

/** Numbers that the query compares with or counts to, and that the question does not give. */
function doubtInventedNumbers(scopes: readonly Scope[], text: string, given: Set<number>): Doubt[] {
  const limits = scopes.flatMap(({ select }) => numberOf(select.limitCount) ?? []).filter((limit) => limit !== 1);
  const doubts: Doubt[] = limits
    .filter((limit) => !given.has(limit))
    .map((limit) => ({ factor: 0.2, reason: `The question does not ask for ${limit} rows.` }));

  for (const comparison of scopes.flatMap((scope) => comparisonsOf(scope))) {
    const { source, field, constant } = comparison;
    const number = numberOf(constant);
    const table = source.table!;
    if (isEquality(comparison) && isKeyField(table, field) && mentions(text, `${number} ${table.name}`)) {
      doubts.push({
        factor: 0.05,
        reason: `The question asks for ${number} rows, and not for the row numbered ${number}.`,
      });
    }
    if (number === undefined || given.has(Math.abs(number)) || numbersIn(field.column.comment ?? '').has(number))
      continue;
    const { relation } = table;
    if (isEquality(comparison) && holdsCodes(field.column)) {
      const reason = `Nothing says what ${number} means in "${relation.name}.${field.column.name}".`;
      doubts.push({ factor: 0, reason, hint: labelCodesHint(relation, field.column) });
    } else if (number !== 0 && number !== 1) {
      doubts.push({ factor: 0.05, reason: `The question does not give the number ${number}.` });
    }
  }
  return doubts;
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
  const used = numbersIn(sql);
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
  const fields = /(select|\.) \*/.test(sql) ? [] : tables.flatMap((table) => table.fields);
  const names = new Set([...outline, ...fields].flatMap(({ name }) => stemsOf(name)));
  const unused = [...new Set(stemsOf(text))].filter(
    (stem) => names.has(stem) && !isFunctionWord(stem) && !usedLetters.includes(stem),
  );
  return unused.map((stem) => ({ factor: 0.6, reason: `The query has nothing for "${stem}".` }));
}

/** Tables of one name in several schemas, where neither the question nor the search path has chosen. */
function doubtNamesakes(scopes: readonly Scope[], { outline }: LinkedQuestion): Doubt[] {
  const bindings = scopes.flatMap((scope) => ownReferences(scope).flatMap((ref) => bindingOf(scope, ref) ?? []));
  return scopes.flatMap(({ sources }) =>
    sources.flatMap(({ table }) => {
      if (
        !table ||
        !stemsOf(table.name)
          .join('_')
          .startsWith(`${stemsOf(table.relation.schema).join('_')}_`)
      )
        return [];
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
  const given = numbersIn(
    [question.text, ...question.glossary, ...question.values.map(({ value }) => value)].join(' '),
  );
  return [
    ...doubtInventedNumbers(scopes, question.text, given),
    ...doubtDroppedConditions(sql, question),
    ...doubtUnusedNames(sql, scopes, question),
    ...doubtNamesakes(scopes, question),
  ];
}
