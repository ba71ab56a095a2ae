import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { test, type TestContext } from 'node:test';
import { looksCutShort } from '../../src/config/cut-short.js';
import { loadConfig } from '../../src/config/load.js';
import { watchConfig } from '../../src/config/watch.js';
import { scratchFile } from '../support/scratch.js';

const START = 'roles:\n  support:\n    hide:\n      - shop.a\n';
const WHOLE = `${START}      - shop.b\n`;

function watch(context: TestContext) {
  const file = scratchFile('askgate.yaml', WHOLE);
  const events = new EventEmitter();
  const watcher = watchConfig(loadConfig(file), {
    onReload: () => events.emit('outcome', 'reloaded'),
    onError: ({ message }) => events.emit('outcome', message),
  });
  // The watcher does not keep a process alive.
  const alive = setTimeout(() => {}, 30_000);
  context.after(() => {
    clearTimeout(alive);
    watcher.close();
  });

  async function outcomeOf(change: () => void): Promise<string> {
    const outcome = once(events, 'outcome');
    change();
    return (await outcome)[0];
  }
  const write = (text: string) => outcomeOf(() => writeFileSync(file, text));
  return { file, outcomeOf, write, hidden: () => watcher.current().roles.support?.hide.join() };
}

test('takes a file that is edited or replaced', async (context) => {
  const { file, outcomeOf, write, hidden } = watch(context);
  await write(WHOLE.replace('shop.b', 'shop.c'));
  assert.equal(hidden(), 'shop.a,shop.c');
  writeFileSync(`${file}.new`, `${WHOLE}      - shop.d\n`);
  await outcomeOf(() => renameSync(`${file}.new`, file));
  assert.equal(hidden(), 'shop.a,shop.b,shop.d');
  // An earlier version is also where a later one may be cut.
  assert.match(await write(WHOLE), /may be half written/);
});

test('keeps the last good config while the file is broken, missing or cut short', async (context) => {
  const { file, outcomeOf, write, hidden } = watch(context);
  assert.match(await write('roles: ['), /askgate.yaml:1/);
  assert.match(await outcomeOf(() => rmSync(file)), /could not be read/);
  for (const cut of [START, '', '# A heading\n']) {
    assert.match(await write(cut), /may be half written/);
    assert.match(await outcomeOf(() => process.kill(process.pid, 'SIGHUP')), /may be half written/);
  }
  assert.equal(hidden(), 'shop.a,shop.b');
});

test('an end marker says that the last rule was removed on purpose, and every later version needs one', async (context) => {
  const { write, hidden } = watch(context);
  await write(`${START}...\n`);
  assert.equal(hidden(), 'shop.a');
  assert.match(await write(`${START}      - shop.x\n      - shop.y\n`), /may be half written/);
  await write('roles:\n  support:\n...\n');
  assert.equal(hidden(), '');
});

test('SIGHUP takes a shorter file that has the same role rules', async (context) => {
  const { outcomeOf, write } = watch(context);
  await write(`${WHOLE}auth: password\n`);
  assert.match(await write(WHOLE), /may be half written/);
  assert.equal(await outcomeOf(() => process.kill(process.pid, 'SIGHUP')), 'reloaded');
});

test('a cut is noticed after an edited line, and where two roles end alike', () => {
  const twins = `${WHOLE}  sales:\n    hide:\n      - shop.a\n      - shop.b\n`;
  assert.ok(looksCutShort(`auth: relay\n${WHOLE}`, twins));
  assert.ok(looksCutShort(WHOLE.replace('shop.b', 'shop.x'), twins));
  assert.ok(!looksCutShort(twins.replace('sales', 'sellers'), twins));
});

test('a cut at any character is noticed, also after an edit above it', () => {
  const rules = `${WHOLE}    rows:\n      shop.c: a = 1 AND b = 2\n`;
  const edited = `auth: relay\n${rules}`;
  for (let length = 0; length < rules.length - 1; length++) {
    assert.ok(looksCutShort(rules.slice(0, length), rules), `at ${length}`);
    if (length > 0) assert.ok(looksCutShort(`auth: relay\n${rules.slice(0, length)}`, rules), `edited, at ${length}`);
  }
  assert.ok(!looksCutShort(edited, rules));
  assert.ok(!looksCutShort(rules.replace('      - shop.b\n', ''), rules));
});
