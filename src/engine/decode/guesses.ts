import type { Prompt } from '../../prompt/prompt.js';
import type { Tokens } from '../model/tokens.js';
import { PHRASES } from './phrases.js';

const MAX_GUESSES = 7;
/** A guess that is less likely than this to be reached and right costs more as a row than it saves in passes. */
const MIN_CHANCE = 0.2;
/** The vote of a place where the last tokens were seen, by how many of them match. */
const WEIGHTS = [0, 1, 6, 12, 16];
/** The weight of all that was never seen. */
const UNSEEN_WEIGHT = 4;

type Ids = readonly number[];

/** Guesses how a query goes on, from what followed its last tokens in common SQL, in the prompt and in itself. */
export class Guesser {
  private readonly phrases: Ids[];

  constructor(private readonly tokens: Pick<Tokens, 'encode'>) {
    this.phrases = PHRASES.map((phrase) => tokens.encode(phrase));
  }

  forPrompt({ schema, question }: Prompt): (written: Ids) => number[] {
    const texts = [...namesIn(schema), ...question.split('\n')];
    const sources = [...this.phrases, ...texts.map((text) => this.tokens.encode(text))];
    return (written) => guessAfter(written, [...sources, written]);
  }
}

/** Each name alone, since what follows it in a schema does not follow it in a query. */
function namesIn(schema: string): Set<string> {
  const bare = schema.replace(/"[^"]*"/g, '');
  const tables = bare.match(/(?<=^table) \S+/gm) ?? [];
  const columns = bare.match(/(?<=[(,]) \S+/g) ?? [];
  return new Set([...tables.map((table) => `${table} .`), ...columns]);
}

function guessAfter(written: Ids, sources: readonly Ids[]): number[] {
  const line = [...written];
  let chance = 1;
  while (line.length < written.length + MAX_GUESSES) {
    const next = likeliestAfter(line, sources);
    chance *= next.chance;
    if (chance < MIN_CHANCE) break;
    line.push(next.id);
  }
  return line.slice(written.length);
}

function likeliestAfter(line: Ids, sources: readonly Ids[]): { id: number; chance: number } {
  const votes = new Map<number, number>();
  let total = UNSEEN_WEIGHT;
  let best = { id: 0, weight: 0 };
  for (const source of sources) {
    for (let at = 1; at < source.length; at++) {
      const vote = WEIGHTS[matchLength(line, source, at)]!;
      if (vote === 0) continue;
      const id = source[at]!;
      const weight = (votes.get(id) ?? 0) + vote;
      votes.set(id, weight);
      total += vote;
      if (weight > best.weight) best = { id, weight };
    }
  }
  return { id: best.id, chance: best.weight / total };
}

/** How many of the line's last tokens come just before `end` in the source. */
function matchLength(line: Ids, source: Ids, end: number): number {
  const most = Math.min(WEIGHTS.length - 1, end, line.length);
  let length = 0;
  while (length < most && source[end - 1 - length] === line[line.length - 1 - length]) length++;
  return length;
}
