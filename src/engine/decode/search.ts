import type { Draft } from '../engine.js';
import { MAX_SQL_TOKENS } from '../limits.js';
import type { Branch, Continuation, Path } from '../model/continuation.js';
import type { NextToken } from '../model/network.js';
import { finishedQuery, isLooping } from './ending.js';

/** A beam this much less likely than the best one, in nats, is not worth its row in the next pass. */
const HOPELESS_GAP = Math.log(200);

const REPLACEMENT_CHARACTER = /\uFFFD+$/;

export interface Language {
  decode(ids: readonly number[]): string;
  readonly stops: readonly string[];
}

interface Beam {
  readonly tokens: readonly NextToken[];
  readonly logProbability: number;
  /** Of all its tokens but the last, which the model has not read yet. */
  readonly path: Path;
}

interface Finished {
  readonly beam: Beam;
  readonly sql: string;
}

/** A beam search for up to `width` queries, likeliest first. At width 1 it is greedy decoding. */
export async function search(
  model: Pick<Continuation, 'begin' | 'extend'>,
  language: Language,
  width: number,
): Promise<Draft[]> {
  const finished: Finished[] = [];
  let candidates = grow({ tokens: [], logProbability: 0 }, await model.begin(width));
  for (let length = 1; ; length++) {
    const live: Beam[] = [];
    for (const beam of worthKeeping(candidates, finished, width)) {
      const ids = idsOf(beam);
      const sql = finishedQuery(language.decode(ids), language.stops);
      if (sql === undefined && !isLooping(ids)) live.push(beam);
      else if (sql && !finished.some((other) => other.sql === sql)) finished.push({ beam, sql });
    }
    if (live.length === 0 || length === MAX_SQL_TOKENS) break;
    const steps = live.map(({ path, tokens }) => ({ path, id: tokens.at(-1)!.id }));
    const branches = await model.extend(steps, width - finished.length);
    candidates = live.flatMap((beam, row) => grow(beam, branches[row]!));
  }
  return finished.sort((a, b) => likeliestFirst(a.beam, b.beam)).map((query) => draftOf(query, language));
}

function grow(parent: Omit<Beam, 'path'>, { path, next }: Branch): Beam[] {
  return next.map((token) => ({
    tokens: [...parent.tokens, token],
    logProbability: parent.logProbability + token.logProbability,
    path,
  }));
}

/** Each finished query takes a beam's place, so the passes narrow as the search ends. */
function worthKeeping(candidates: Beam[], finished: readonly Finished[], width: number): Beam[] {
  const best = Math.max(...[...candidates, ...finished.map(({ beam }) => beam)].map((beam) => beam.logProbability));
  return candidates
    .filter((beam) => beam.logProbability >= best - HOPELESS_GAP)
    .sort(likeliestFirst)
    .slice(0, width - finished.length);
}

function likeliestFirst(a: Beam, b: Beam): number {
  return b.logProbability - a.logProbability;
}

function idsOf(beam: Beam): number[] {
  return beam.tokens.map(({ id }) => id);
}

/** A character that spans several tokens goes to the last of them. */
function draftOf({ beam, sql }: Finished, language: Language): Draft {
  const ids = idsOf(beam);
  let written = 0;
  const tokens = beam.tokens.map(({ logProbability }, i) => {
    const text = language
      .decode(ids.slice(0, i + 1))
      .replace(REPLACEMENT_CHARACTER, '')
      .slice(written);
    written += text.length;
    return { text, logProbability };
  });
  return { sql, tokens };
}
