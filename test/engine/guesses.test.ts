import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Guesser } from '../../src/engine/decode/guesses.js';

const pieces: string[] = [];

/** A token is a run of letters or one other character, with the space before it. */
function encode(text: string): number[] {
  return (text.match(/ ?(?:[a-z]+|.)/gi) ?? []).map((piece) =>
    pieces.includes(piece) ? pieces.indexOf(piece) : pieces.push(piece) - 1,
  );
}

const guess = new Guesser({ encode }).forPrompt({
  schema: 'table pets ( date_of_birth date, vet_name text, kind text )\n',
  question: "Q: pets of dr who\n-- pets . vet_name = 'Doctor Who'\nA:",
});

function guessAfter(sql: string): string {
  return guess(encode(sql))
    .map((id) => pieces[id])
    .join('');
}

it('guesses the rest of a name, and not the type that follows it in the schema', () => {
  assert.match(guessAfter(' select date_of'), /^_birth/);
  assert.equal(guessAfter(' select kind'), '');
});

it('guesses a linked value', () => assert.match(guessAfter(' where vet_name ='), /^ 'Doctor Who/));

it('guesses common SQL', () => assert.match(guessAfter(' select kind from pets where kind is not'), /^ null/));

it('guesses what the query has said before', () => {
  assert.match(guessAfter(' select kind, vet_name from pets group by kind,'), /^ vet/);
});
