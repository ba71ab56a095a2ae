import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { parseUpstream } from '../../src/config/address.js';
import { configJsonSchema, parseConfig } from '../../src/config/config.js';
import { loadConfig, parseConfigText } from '../../src/config/load.js';
import { scratchFile } from '../support/scratch.js';

const configOf = (text: string) => parseConfigText(text, 'askgate.yaml').config;

test('an empty file and blocks with nothing under them give the defaults', () => {
  for (const text of ['', '# nothing\n', 'gate:\nroles:\nverified:\n']) {
    assert.equal(JSON.stringify(configOf(text)), JSON.stringify(parseConfig({})));
  }
  assert.deepEqual(parseConfig({}).listen, { host: '127.0.0.1', port: 6543 });
});

for (const [text, address, sslmode] of [
  ['localhost', { host: 'localhost', port: 5432 }, 'prefer'],
  ['db.example:6000', { host: 'db.example', port: 6000 }, 'verify-full'],
  ['[::1]:6000', { host: '::1', port: 6000 }, 'prefer'],
  ['/run/postgresql:5433', { path: '/run/postgresql/.s.PGSQL.5433' }, 'prefer'],
  ['postgres://me@db.example/shop?sslmode=require', { host: 'db.example', port: 5432 }, 'require'],
  ['postgresql:///shop?host=/tmp', { path: '/tmp/.s.PGSQL.5432' }, 'prefer'],
] as const) {
  test(`reads upstream ${text}`, () => assert.deepEqual(parseUpstream(text), { address, sslmode }));
}

for (const [text, message] of [
  ['roles:\n  a:\n    hid: [x]', 'askgate.yaml:3: roles.a.hid: no such key; did you mean "hide"?'],
  ['roles:\n  a:\n    hide:\n', 'askgate.yaml:3: roles.a.hide: has no value; expected a list, such as [a, b]'],
  ['roles:\n  a: {}\n  a: {}', 'askgate.yaml:3: not valid YAML: Map keys must be unique'],
  ['auth:\u00a0relay\nmodel: a', /^askgate.yaml:1: .*no-break space/],
  ['gate: { threshold: "0.5" }', /expected a number, without quotes/],
  ['roles: { a: { mask: { a.b.c: NULL } } }', /put quotes around "NULL"/],
  ['roles:\n  __proto__: { hide: [a.b] }', 'askgate.yaml:2: "__proto__" cannot be a key'],
  ['roles: { a: { limits: { timeout: 30 } } }', /timeout: expected a duration with its unit/],
  ['gate:\n  threshold: 50', 'askgate.yaml:2: gate.threshold: must be at most 1'],
  ['listen: localhost:70000', /listen: the port must be a number from 0 to 65535/],
  ['upstream: postgres://db?sslmod=require', /URL parameter "sslmod" is not one of/],
  ['verified:\n  - { question: a, sql: b }\n  - question: c', /^askgate.yaml:3: verified.sql: has no value/],
  ['roles: {}\n---\nroles: {}', /^askgate.yaml:2: /],
] as const) {
  test(`names the line and the cause for ${JSON.stringify(text)}`, () =>
    assert.throws(() => configOf(text), { message }));
}

test("reads a file with a BOM and CRLF, and takes paths from the file's folder", () => {
  const lines = [
    '\ufefftls: { cert: a.pem, key: /b.pem }',
    'model: Qwen/Qwen3-8B',
    'auth: Password',
    'audit: { file: "-" }',
  ];
  const file = scratchFile('askgate.yaml', lines.join('\r\n'));
  const { tls, model, auth, audit } = loadConfig(file).config;
  assert.deepEqual(tls, { cert: join(dirname(file), 'a.pem'), key: '/b.pem' });
  assert.deepEqual([model, auth, audit.file], ['Qwen/Qwen3-8B', 'password', '-']);
});

test('a file that is missing or not UTF-8 is an error', () => {
  assert.throws(() => loadConfig('absent.yaml'), /absent.yaml: could not be read: ENOENT/);
  assert.throws(() => loadConfig(scratchFile('a.yaml', Buffer.from('model: caf\xe9', 'latin1'))), /utf-8/);
});

test('schemas/askgate.schema.json is current', () => {
  const committed = readFileSync(new URL('../../schemas/askgate.schema.json', import.meta.url), 'utf8');
  assert.deepEqual(JSON.parse(committed), JSON.parse(JSON.stringify(configJsonSchema())), 'see docs/configuration.md');
});
