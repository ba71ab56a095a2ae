import type { Field } from '../../prompt/outline.js';
import type { Random } from '../random.js';
import { askable, attribute, dates, event, labels, measures, thing, things } from './names.js';
import { alsoNeeding, anyOf, phrase, type Phrase, type Template, type Topic } from './topic.js';

const AMOUNTS = [2, 3, 5, 10, 20, 50, 100, 250, 1000];
const COMPARISONS = ['over', 'above', 'under', 'below', 'of at least', 'greater than', 'less than'];
const PERIODS = [
  ...['last month', 'this year', 'last week', 'yesterday', 'this quarter', 'in the last 30 days', 'in the past year'],
  ...['in March', 'in October', 'since January', 'in 2024', 'in 2025', 'before 2023', 'after 1 June 2025'],
];
const SAYABLE_VALUE = /^\p{L}[\p{L}\d _.&'-]{1,39}$/u;

/** A stored value of one of these fields, as someone might type it. */
function storedValue({ values }: Topic, fields: readonly Field[], random: Random) {
  for (const field of random.shuffled(fields)) {
    const texts = values.filter(({ column }) => column === field.column.name).map(({ label, value }) => label ?? value);
    const text = random.pick(texts.filter((each) => SAYABLE_VALUE.test(each)))?.replaceAll('_', ' ');
    if (text) return { field, value: random.chance(0.25) ? text.toLowerCase() : text };
  }
  return undefined;
}

const withValue: Template = (topic, random) => {
  const { table } = topic;
  const found = storedValue(topic, askable(table), random);
  if (!found) return undefined;
  const [rows, name, { value }] = [things(table, random), attribute(found.field, random), found];
  const wordings = [
    `${rows} with ${name} ${value}`,
    `${rows} whose ${name} is ${value}`,
    `${rows} where the ${name} is '${value}'`,
    ...(/(status|state|type|kind)$/.test(name) ? [`${value} ${rows}`, `${rows} that are ${value}`] : []),
    ...(/(city|country|region)$/.test(name) ? [`${rows} in ${value}`, `${rows} from ${value}`] : []),
  ];
  return phrase(table, [found.field], wordings, random);
};

const withAmount: Template = ({ table }, random) => {
  const field = random.pick(measures(table));
  if (!field) return undefined;
  const [rows, name, amount] = [things(table, random), attribute(field, random), random.pick(AMOUNTS)!];
  const wordings = [
    `${rows} with ${name} ${random.pick(COMPARISONS)} ${amount}`,
    `${rows} whose ${name} is more than ${amount}`,
    `${rows} with ${name} between ${amount} and ${2 * amount}`,
  ];
  return phrase(table, [field], wordings, random);
};

const inPeriod: Template = ({ table }, random) => {
  const field = random.pick(dates(table));
  if (!field) return undefined;
  const [rows, name, period] = [things(table, random), attribute(field, random), random.pick(PERIODS)];
  const wordings = event(field)
    ? [`${rows} ${event(field)} ${period}`, `${rows} that were ${event(field)} ${period}`]
    : [`${rows} whose ${name} was ${period}`, `${rows} with ${name} ${period}`];
  return phrase(table, [field], wordings, random);
};

const withFlag: Template = ({ table }, random) => {
  const field = random.pick(askable(table, 'bool'));
  if (!field) return undefined;
  const [rows, name] = [things(table, random), attribute(field, random)];
  const wordings = field.name.startsWith('has_')
    ? [`${rows} with ${name}`, `${rows} that have no ${name}`]
    : [`${name} ${rows}`, `${rows} that are not ${name}`, `${rows} marked ${name}`];
  return phrase(table, [field], wordings, random);
};

const withBlank: Template = ({ table }, random) => {
  const field = random.pick(askable(table).filter(({ column }) => !column.notNull && column.family !== 'bool'));
  if (!field) return undefined;
  const [rows, name] = [things(table, random), attribute(field, random)];
  return phrase(table, [field], [`${rows} with no ${name}`, `${rows} missing their ${name}`], random);
};

const ofParent: Template = ({ table, parents }, random) => {
  const parent = random.pick(parents);
  const found = parent && storedValue(parent, askable(parent.table), random);
  if (!found) return undefined;
  const { field, value } = found;
  const [rows, owner] = [things(table, random), thing(parent.table, random)];
  const wordings = labels(parent.table).includes(field)
    ? [`${rows} for ${owner} ${value}`, `${rows} of the ${owner} called ${value}`]
    : [`${rows} where the ${owner}'s ${attribute(field, random)} is ${value}`];
  return alsoNeeding(phrase(parent.table, [field], wordings, random), [{ table }]);
};

const CONDITIONS = [withValue, withValue, withAmount, inPeriod, inPeriod, withFlag, withBlank, ofParent];

/** The table's rows, or those of them that meet a condition. */
export function someRows(topic: Topic, conditionChance: number, random: Random): Phrase {
  const { table } = topic;
  const narrowed = random.chance(conditionChance) ? anyOf(CONDITIONS, topic, random) : undefined;
  return narrowed ?? phrase(table, [], [things(table, random)], random);
}
