import type { Field } from '../../prompt/outline.js';
import type { Random } from '../random.js';
import { someRows } from './conditions.js';
import { askable, attribute, categories, dates, labels, measures, thing, things } from './names.js';
import { alsoNeeding, anyOf, phrase, type Phrase, type Template, type Topic } from './topic.js';

const AGGREGATES = ['average', 'avg', 'mean', 'highest', 'lowest', 'maximum', 'total'];
const SPANS = ['month', 'year', 'week', 'day', 'quarter'];

function notIn({ needs }: Phrase, fields: readonly Field[]): Field[] {
  return fields.filter((field) => !needs.some((need) => need.field === field));
}

/** A template about some rows and one of their fields. */
function about(
  fieldsOf: (table: Topic['table']) => Field[],
  wordings: (rows: string, name: string, random: Random) => string[],
): Template {
  return (topic, random) => {
    const rows = someRows(topic, 0.35, random);
    const field = random.pick(notIn(rows, fieldsOf(topic.table)));
    if (!field) return undefined;
    const texts = wordings(rows.text, attribute(field, random), random);
    return alsoNeeding(phrase(topic.table, [field], texts, random), rows.needs);
  };
}

/** Something to group a table's rows by: a category, a span of time, or a table that it refers to. */
function grouping({ table, parents }: Topic, random: Random): Phrase | undefined {
  const by = random.pick(['by', 'per', 'for each', 'broken down by']);
  const options = [
    ...categories(table).map((field) => phrase(table, [field], [attribute(field, random)], random)),
    ...dates(table).map((field) =>
      phrase(table, [field], [`${random.pick(SPANS)} of ${attribute(field, random)}`], random),
    ),
    ...parents.flatMap(({ table: parent }) => [
      phrase(parent, [], [thing(parent, random)], random),
      ...categories(parent).map((field) =>
        phrase(parent, [field], [`${thing(parent, random)} ${attribute(field, random)}`], random),
      ),
    ]),
  ];
  const chosen = random.pick(options);
  return chosen && { text: `${by} ${chosen.text}`, needs: chosen.needs };
}

function grouped(template: Template): Template {
  return (topic, random) => {
    const [whole, group] = [template(topic, random), grouping(topic, random)];
    return whole && group && alsoNeeding({ ...whole, text: `${whole.text} ${group.text}` }, group.needs);
  };
}

function ofRows(conditionChance: number, wordings: (rows: string) => string[]): Template {
  return (topic, random) => {
    const { text, needs } = someRows(topic, conditionChance, random);
    return { text: random.pick(wordings(text))!, needs };
  };
}

const count = (conditionChance: number) =>
  ofRows(conditionChance, (rows) => [`the number of ${rows}`, `a count of ${rows}`]);

const aggregate = about(measures, (rows, name, random) => {
  const measure = `the ${random.pick(AGGREGATES.filter((word) => word !== name))} ${name}`;
  return [`${measure} of ${rows}`, `${measure} across ${rows}`];
});

const ranking = about(measures, (rows, name, random) => {
  const size = random.pick([3, 5, 10, 'five', 'ten']);
  return [`the top ${size} ${rows} by ${name}`, `the ${rows}, largest ${name} first`, `the ${rows} sorted by ${name}`];
});

const details: Template = (topic, random) => {
  const rows = someRows(topic, 0.7, random);
  const fields = random.shuffled(notIn(rows, askable(topic.table))).slice(0, random.pick([1, 2, 2, 3]));
  if (fields.length === 0) return undefined;
  const names = new Intl.ListFormat('en-GB').format(fields.map((field) => attribute(field, random)));
  const wordings = [`the ${names} of ${rows.text}`, `the ${names} for all ${rows.text}`];
  return alsoNeeding(phrase(topic.table, fields, wordings, random), rows.needs);
};

const withParent: Template = (topic, random) => {
  const parent = random.pick(topic.parents)?.table;
  const field = parent && random.pick(askable(parent));
  if (!field) return undefined;
  const rows = someRows(topic, 0.5, random);
  const detail = `${thing(parent, random)}'s ${attribute(field, random)}`;
  const wordings = [`the ${rows.text}, with the ${detail}`, `the ${detail} for ${rows.text}`];
  return alsoNeeding(phrase(parent, [field], wordings, random), rows.needs);
};

/** Things to ask for, which a voice then turns into a request. */
const WANTS = [
  ...[count(0.9), grouped(count(0.3)), aggregate, grouped(aggregate), ranking, details, details, withParent],
  ofRows(1, (rows) => [`all ${rows}`, `a list of ${rows}`]),
  about(categories, (rows, name) => [`the most common ${name} among ${rows}`, `each different ${name} of ${rows}`]),
  about(dates, (rows, name) => [`the latest ${name} of ${rows}`, `the earliest ${name} among ${rows}`]),
];

const VOICES: ((want: string) => string)[] = [
  (want) => `Show ${want}.`,
  (want) => `Give me ${want}.`,
  (want) => `Can you get me ${want}?`,
  (want) => `I need ${want}`,
  (want) => `Find ${want}.`,
  (want) => `I'm putting a report together for Monday. Could you pull ${want}, please?`,
  (want) => `My manager has asked for ${want}. Thanks!`,
  (want) => `pls show ${want}`,
  (want) => want.replace(/^(the|a) /, ''),
  (want) => want.replace(/\b(the|a) /g, ''),
];

const request: Template = (topic, random) => {
  const want = anyOf(WANTS, topic, random);
  return want && { ...want, text: random.pick(VOICES)!(want.text) };
};

const aboutParents: Template = (topic, random) => {
  const parent = random.pick(topic.parents)?.table;
  if (!parent) return undefined;
  const { text: rows, needs } = someRows({ ...topic, parents: [] }, 0.4, random);
  const [owner, owners] = [thing(parent, random), things(parent, random)];
  const wordings = [
    `Which ${owner} has the most ${rows}?`,
    `Which ${owners} have no ${rows}?`,
    `How many ${rows} does each ${owner} have?`,
    `${owners} with more than ${random.pick([2, 5, 10])} ${rows}`,
  ];
  return alsoNeeding(phrase(parent, labels(parent).slice(0, 1), wordings, random), needs);
};

const QUESTIONS = [
  ofRows(0.9, (rows) => [`How many ${rows}?`, `how many ${rows} do we have`, `Are there any ${rows}?`]),
  about(measures, (rows, name) => [`What is the average ${name} of ${rows}?`, `Which ${rows} have the most ${name}?`]),
  about(categories, (rows, name) => [`Which ${name} has the most ${rows}?`, `How do ${rows} split by ${name}?`]),
  about(askable, (rows, name) => [`What's the ${name} of each of the ${rows}?`]),
  aboutParents,
];

/** A question that the topic's tables answer. Every table answers some, such as how many rows it has. */
export function writeAnswerable(topic: Topic, random: Random): Phrase {
  return anyOf(random.chance(0.6) ? [request] : QUESTIONS, topic, random)!;
}
