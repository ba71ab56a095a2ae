import assert from 'node:assert/strict';
import { readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { redactSql } from '../../src/cli/redact-sql.js';
import { createAuditLog } from '../../src/observe/audit.js';
import { log } from '../../src/observe/log.js';
import { scratchFolder } from '../support/scratch.js';
import { DENIAL, QUESTION } from './records.js';

function openLog(redact = false) {
  const file = path.join(scratchFolder(), 'audit.jsonl');
  const audit = createAuditLog({ settings: () => ({ file, redact }), redactSql });
  const text = () => readFileSync(file, 'utf8');
  const lines = () =>
    text()
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { audit, file, text, lines };
}

test('each record is one JSON line, in a file that only its owner reads', () => {
  const { audit, file, lines } = openLog();
  audit.question(QUESTION);
  audit.denial(DENIAL);
  const [question, denial] = lines();
  assert.deepEqual(question, { event: 'question', time: new Date(question.time).toISOString(), ...QUESTION });
  assert.deepEqual(denial, { event: 'denial', time: denial.time, ...DENIAL });
  assert.equal(statSync(file).mode & 0o777, 0o600);
});

test('redaction leaves out the question and every literal, and keeps who asked', () => {
  const { audit, text, lines } = openLog(true);
  audit.question({ ...QUESTION, correction: "SELECT E'Acme\\'s'", reason: 'nothing matches "Acme"' });
  audit.denial(DENIAL);
  assert.doesNotMatch(text(), /Acme/);
  assert.equal(lines()[0].sql, 'SELECT * FROM orders WHERE buyer = ? AND total > ?');
  assert.equal(lines()[0].comment, QUESTION.comment);
});

test('a password stays out even with redaction off', () => {
  const { audit, text } = openLog();
  audit.denial({ ...DENIAL, sql: "ALTER ROLE ana PASSWORD 'hunter2'" });
  audit.denial({ ...DENIAL, sql: "SELECT dblink_connect('postgres://ana:hunter2@db/shop')" });
  assert.match(text(), /ALTER ROLE ana PASSWORD \?/);
  assert.doesNotMatch(text(), /hunter2/);
});

test('a rotated log starts afresh', () => {
  const { audit, file, lines } = openLog();
  audit.question(QUESTION);
  renameSync(file, `${file}.1`);
  audit.denial(DENIAL);
  assert.deepEqual(
    lines().map(({ event }) => event),
    ['denial'],
  );
});

test('a log that cannot be written stops the start, but later is only reported', (t) => {
  const { audit, file } = openLog();
  const reported = t.mock.method(log, 'error', () => {});
  rmSync(path.dirname(file), { recursive: true });
  audit.question(QUESTION);
  assert.match(String(reported.mock.calls[0]?.arguments[0]), /could not write the audit log: ENOENT/);
  assert.throws(() => createAuditLog({ settings: () => ({ file, redact: false }), redactSql }), /ENOENT/);
});
