import type { Draft } from '../engine.js';
import { MAX_SQL_TOKENS } from '../limits.js';
import type { Branch, Path } from '../model/continuation.js';
import type { NextToken } from '../model/network.js';
import { finishedQuery, isLooping, withoutPartialCharacter } from './ending.js';
import type { Language } from './language.js';
import { Lookahead, type Decoder } from './lookahead.js';

/** A beam this much less likely than the best one, in nats, is not worth its row in the next pass. */
const HOPELESS_GAP = Math.log(200);

/** In a dialect, a beam is given up below these: the first always, the second once another query is finished. */
const HOPELESS = Math.log(1e-6);
const NEEDLESS = Math.log(1e-3);

/** How many more tokens are looked at in a dialect, where the likeliest may be names that do not exist. */
const SPARE_CHOICES = 24;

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
export async function search(model: Decoder, language: Language, width: number): Promise<Draft[]> {
  const finished: Finished[] = [];
  const lookahead = new Lookahead(model, language.dialect?.guess);
  const choices = language.dialect ? width + SPARE_CHOICES : width;
  let candidates = grow({ tokens: [], logProbability: 0 }, await model.begin(choices));
  for (let length = 1; ; length++) {
    const live: Beam[] = [];
    for (const beam of worthKeeping(candidates, finished, language, width)) {
      const ids = idsOf(beam);
      const sql = finishedQuery(language.decode(ids), language.stops);
      if (sql === undefined && !isLooping(ids)) live.push(beam);
      else if (sql && !finished.some((other) => other.sql === sql)) finished.push({ beam, sql });
    }
    if (live.length === 0 || length === MAX_SQL_TOKENS) break;
    const steps = live.map((beam) => ({ path: beam.path, ids: idsOf(beam) }));
    const branches = await lookahead.next(steps, choices);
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
function worthKeeping(candidates: Beam[], finished: readonly Finished[], language: Language, width: number): Beam[] {
  const kept: Beam[] = [];
  let floor = Math.max(...finished.map(({ beam }) => beam.logProbability)) - HOPELESS_GAP;
  if (language.dialect) floor = Math.max(floor, finished.length > 0 ? NEEDLESS : HOPELESS);
  for (const beam of candidates.sort(likeliestFirst)) {
    if (kept.length === width - finished.length || beam.logProbability < floor) break;
    if (!isAllowed(idsOf(beam), language)) continue;
    kept.push(beam);
    floor = Math.max(floor, beam.logProbability - HOPELESS_GAP);
  }
  return kept;
}

function isAllowed(ids: readonly number[], { dialect, decode }: Language): boolean {
  return dialect?.names.allows(decode(ids.slice(0, -1)), decode(ids)) ?? true;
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
    const text = withoutPartialCharacter(language.decode(ids.slice(0, i + 1))).slice(written);
    written += text.length;
    return { text, logProbability };
  });
  return { sql, tokens };
}
