import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readReport, readShape, readTextRow, reportMessage } from '../../src/wire/backend.js';
import { Framer } from '../../src/wire/framer.js';
import { bindMessage, readBind, readParse, readTarget } from '../../src/wire/frontend.js';
import { encode, int32, ProtocolViolation } from '../../src/wire/message.js';
import { readOpening } from '../../src/wire/opening.js';

const FUZZ = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };
const bytes = fc.uint8Array({ maxLength: 40 }).map((array) => Buffer.from(array));

test('messages pass, drop and are read the same wherever the stream is cut', () => {
  const message = fc.record({ type: fc.nat(255), body: bytes, passes: fc.boolean(), reads: fc.option(fc.nat(50)) });
  const property = fc.property(
    fc.array(message),
    fc.infiniteStream(fc.integer({ min: 1, max: 60 })),
    (messages, sizes) => {
      const forwarded: Buffer[] = [];
      const framer = new Framer((slice) => forwarded.push(slice));
      const waiting = [...messages];
      for (let stream = Buffer.concat(messages.map(encode)); stream.length > 0;) {
        const size = sizes.next().value as number;
        framer.push(stream.subarray(0, size));
        stream = stream.subarray(size);
        while (framer.next()) {
          const { type, body, passes, reads } = waiting[0]!;
          assert.deepEqual([framer.type, framer.length], [type, body.length]);
          if (reads !== null && !framer.body(reads)) break;
          if (reads !== null) assert.deepEqual(framer.body(reads), body.subarray(0, reads));
          if (passes) framer.pass();
          else framer.drop();
          waiting.shift();
        }
        framer.flush();
      }
      assert.deepEqual([waiting, framer.backlog], [[], 0]);
      assert.deepEqual(Buffer.concat(forwarded), Buffer.concat(messages.filter(({ passes }) => passes).map(encode)));
    },
  );
  fc.assert(property, FUZZ);
});

test('a 500 MB message streams through uncopied, and none of it is held', () => {
  const chunk = Buffer.alloc(50_000);
  let forwarded = 0;
  const framer = new Framer((slice) => (forwarded += slice.buffer === chunk.buffer ? slice.length : 0));
  framer.push(Buffer.concat([Buffer.from('D'), int32(500_000_004)]));
  assert.ok(framer.next());
  framer.pass();
  for (let count = 0; count < 10_000; count++) {
    framer.push(chunk);
    framer.next();
    framer.flush();
    assert.equal(framer.backlog, 0);
  }
  assert.deepEqual([forwarded, framer.isMidMessage], [500_000_000, false]);
});

test('a length that cannot be is a protocol violation', () => {
  for (const length of [0, 3, -1, 2 ** 31]) {
    const framer = new Framer(() => {});
    framer.push(Buffer.concat([Buffer.from('Q'), int32(length)]));
    assert.throws(() => framer.next(), ProtocolViolation);
  }
});

test('any bytes are either read or a protocol violation', () => {
  const readers = [
    readOpening,
    readParse,
    readBind,
    readTarget,
    readReport,
    readTextRow,
    (body: Buffer) => readShape({ type: 0, body }),
  ];
  const mostlySmall = fc.array(fc.oneof(fc.nat(3), fc.constant(0), fc.nat(255)), { maxLength: 30, size: 'max' });
  const property = fc.property(fc.constantFrom(...readers), mostlySmall, (read, body) => {
    try {
      read(Buffer.from(body));
    } catch (error) {
      assert.ok(error instanceof ProtocolViolation);
    }
  });
  fc.assert(property, FUZZ);
});

test('a Bind reads back as it was written', () => {
  const parameter = fc.record({ value: fc.option(bytes), isBinary: fc.boolean() }, { noNullPrototype: true });
  const property = fc.property(fc.string(), fc.string(), fc.array(parameter), (portal, statement, parameters) => {
    assert.deepEqual(readBind(bindMessage(portal, statement, parameters).body), { portal, statement, parameters });
  });
  fc.assert(property, FUZZ);
});

test('a zero byte in a text cannot forge a field of an error', () => {
  const { body } = reportMessage('ERROR', { code: 'QA001', message: 'text\0C00000' });
  assert.equal(readReport(body).code, 'QA001');
});
