import { wordsOf } from '../prompt/words.js';

const COUNTING = 'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen'.split(
  ' ',
);
const ORDINALS = 'zeroth first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const MONTHS = 'none jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const NAMED: Record<string, number> = {
  single: 1,
  once: 1,
  twice: 2,
  both: 2,
  half: 0.5,
  twenty: 20,
  thirty: 30,
  forty: 40,
  fifty: 50,
  sixty: 60,
  ninety: 90,
  hundred: 100,
};
const MULTIPLIERS: Record<string, number> = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, billion: 1e9 };
/** Units that a stored number may differ by: cents, percent, minutes, hours, grams. */
const UNIT_RATIOS = [1, 100, 0.01, 60, 3600, 1000];

/** Each number written in digits, as the values that it may stand for. */
export function writtenNumbers(text: string): number[][] {
  const numbers = text
    .toLowerCase()
    .matchAll(/(?<![\p{L}\d_])(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(k|m|thousand|million|billion)\b)?/gu);
  return [...numbers].map(([, digits, suffix]) => {
    const value = Number(digits!.replaceAll(',', ''));
    const values = suffix ? [value, value * MULTIPLIERS[suffix]!] : [value];
    return values.flatMap((each) => UNIT_RATIOS.map((ratio) => Number((each * ratio).toPrecision(12))));
  });
}

/** Every number that a text gives, in digits or in words. */
export function numbersIn(text: string): Set<number> {
  const spoken = wordsOf(text).flatMap((word) => {
    const named = Object.hasOwn(NAMED, word)
      ? NAMED[word]
      : Object.hasOwn(MULTIPLIERS, word)
        ? MULTIPLIERS[word]
        : undefined;
    return [named ?? -1, COUNTING.indexOf(word), ORDINALS.indexOf(word), MONTHS.indexOf(word.slice(0, 3))];
  });
  const digits = (text.match(/\d+/g) ?? []).map(Number);
  return new Set([...writtenNumbers(text).flat(), ...digits, ...spoken.filter((value) => value >= 0)]);
}
