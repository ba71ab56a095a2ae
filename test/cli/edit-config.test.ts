import assert from 'node:assert/strict';
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse } from 'yaml';
import { editConfig } from '../../src/cli/edit-config.js';
import { setYaml } from '../../src/cli/set-yaml.js';
import { scratchFile } from '../support/scratch.js';

const setThreshold = (file: string, value: number) => editConfig(file, [{ path: ['gate', 'threshold'], value }]);

const EDITS = [
  ['', 'gate:\n  threshold: 0.25\n'],
  ['auth: relay\n# roles:\n#   x:', 'auth: relay\n# roles:\n#   x:\ngate:\n  threshold: 0.25\n'],
  ['gate:\r\n  threshold: 0.9 # strict\r\n', 'gate:\r\n  threshold: 0.25 # strict\r\n'],
  ['gate:\r\n    probe: a # ours\r\n# x:\r\n', 'gate:\r\n    probe: a # ours\r\n    threshold: 0.25\r\n# x:\r\n'],
  ['gate:\n  # probe: a\nauth: relay\n', 'gate:\n  threshold: 0.25\n  # probe: a\nauth: relay\n'],
  ['gate: { probe: a, }', 'gate: { probe: a, "threshold":0.25, }'],
  ['gate: {}', 'gate: {"threshold":0.25}'],
  ['gate: ~', 'gate: {"threshold":0.25}'],
] as const;

for (const [before, after] of EDITS) {
  test(`nothing but the value changes in ${JSON.stringify(before)}`, () => {
    assert.equal(setYaml(before, ['gate', 'threshold'], 0.25), after);
  });
}

test('any text can be added to a list in any style, and replaced there', () => {
  const styles = [
    '',
    'list:',
    'list: []',
    'list:\n- sql: |\n    a\n\nnext: 1',
    'list:\r\n  - { sql: a } # b\r\n',
    '{}',
  ];
  const texts = fc.string({ unit: fc.constantFrom(...'ab \n\r\t#:-"\'|{$&é') });
  const property = fc.property(fc.constantFrom(...styles), texts, texts, (style, sql, other) => {
    const { list: found, ...rest } = parse(style) ?? {};
    const list = found ?? [];
    const added = setYaml(style, ['list', list.length], { sql, after: 1 });
    assert.deepEqual(parse(added), { ...rest, list: [...list, { sql, after: 1 }] });
    const replaced = setYaml(added, ['list', list.length, 'sql'], other);
    assert.deepEqual(parse(replaced), { ...rest, list: [...list, { sql: other, after: 1 }] });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a link stays a link, and the file keeps its permissions', () => {
  const file = scratchFile('real.yaml', 'auth: relay\n');
  chmodSync(file, 0o640);
  symlinkSync(file, `${file}.link`);
  setThreshold(`${file}.link`, 0.25);
  assert.ok(lstatSync(`${file}.link`).isSymbolicLink());
  assert.equal(statSync(file).mode & 0o777, 0o640);
});

test('an edit that would break the config is not written', () => {
  const file = scratchFile('askgate.yaml', 'auth: relay\n');
  assert.throws(() => setThreshold(file, 2), /must be at most 1/);
  assert.equal(readFileSync(file, 'utf8'), 'auth: relay\n');
});
