import { BodyReader } from './body-reader.js';
import { cstring, Frontend, int16, int32, type Message, messageOf, ProtocolViolation } from './message.js';

export const UNNAMED = '';
export const MAX_PARAMETERS = 65_535;
export const SYNC = messageOf(Frontend.Sync);
export const FLUSH = messageOf(Frontend.Flush);

export interface Parse {
  readonly name: string;
  /** In the client's encoding. */
  readonly sql: Buffer;
  /** Oids. The server infers a type that is 0 or left out. */
  readonly types: readonly number[];
}

export interface Parameter {
  readonly value: Buffer | null;
  readonly isBinary: boolean;
}

export interface Bind {
  readonly portal: string;
  readonly statement: string;
  readonly parameters: readonly Parameter[];
}

/** What a Describe or a Close refers to. */
export interface Target {
  readonly kind: 'statement' | 'portal';
  readonly name: string;
}

export function readParse(body: Buffer): Parse {
  const reader = new BodyReader(body);
  return { name: reader.cstring(), sql: reader.terminated(), types: reader.list(() => reader.uint32()) };
}

export function readBind(body: Buffer): Bind {
  const reader = new BodyReader(body);
  const [portal, statement] = [reader.cstring(), reader.cstring()];
  const formats = reader.list(() => reader.uint16());
  const values = reader.list(() => reader.value());
  const parameters = values.map((value, index) => ({ value, isBinary: (formats[index] ?? formats[0]) === 1 }));
  return { portal, statement, parameters };
}

export function readTarget(body: Buffer): Target {
  const reader = new BodyReader(body);
  const letter = reader.bytes(1).toString();
  if (letter !== 'S' && letter !== 'P') throw new ProtocolViolation('invalid DESCRIBE or CLOSE message subtype');
  return { kind: letter === 'S' ? 'statement' : 'portal', name: reader.cstring() };
}

export function parseMessage(name: string, sql: string | Buffer, types: readonly number[] = []): Message {
  const text = typeof sql === 'string' ? [cstring(sql)] : [sql, Buffer.of(0)];
  return messageOf(Frontend.Parse, cstring(name), ...text, counted(types.map(int32)));
}

export function bindMessage(portal: string, statement: string, parameters: readonly Parameter[] = []): Message {
  const formats = parameters.map(({ isBinary }) => int16(Number(isBinary)));
  const values = parameters.map(({ value }) => (value ? Buffer.concat([int32(value.length), value]) : int32(-1)));
  return messageOf(Frontend.Bind, cstring(portal), cstring(statement), counted(formats), counted(values), int16(0));
}

export function executeMessage(portal: string, maxRows = 0): Message {
  return messageOf(Frontend.Execute, cstring(portal), int32(maxRows));
}

export function describeMessage(target: Target): Message {
  return targetMessage(Frontend.Describe, target);
}

export function closeMessage(target: Target): Message {
  return targetMessage(Frontend.Close, target);
}

export function textParameter(text: string | null): Parameter {
  return { value: text === null ? null : Buffer.from(text), isBinary: false };
}

function targetMessage(type: number, { kind, name }: Target): Message {
  return messageOf(type, Buffer.from(kind === 'statement' ? 'S' : 'P'), cstring(name));
}

function counted(items: readonly Buffer[]): Buffer {
  return Buffer.concat([int16(items.length), ...items]);
}
