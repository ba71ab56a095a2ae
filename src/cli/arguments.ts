import { InvalidArgumentError } from 'commander';

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(text);
}

/** Reads 5% or 0.05. A bare 1 could be either, so it is an error like any larger number. */
export function parseRate(text: string): number {
  const [, amount, percentSign] = /^(\d*\.?\d+)(%?)$/.exec(text) ?? [];
  const rate = Number(amount) / (percentSign ? 100 : 1);
  if (!(rate < 1)) throw new InvalidArgumentError('Expected a rate under 100%, written as 5% or 0.05.');
  return rate;
}
