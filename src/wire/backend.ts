import { BodyReader } from './body-reader.js';
import { Backend, cstring, type Message, messageOf } from './message.js';

/** The parts of an ErrorResponse or a NoticeResponse that askgate reads and writes. */
export interface Report {
  readonly code: string;
  readonly message: string;
  readonly detail?: string;
  readonly hint?: string;
  /** Drivers decide by this field whether to prepare a statement again. */
  readonly routine?: string;
}

export type Severity = 'NOTICE' | 'ERROR' | 'FATAL';

const POSITION = 'P';

export function reportMessage(severity: Severity, { code, message, detail, hint, routine }: Report): Message {
  const fields = Object.entries({ S: severity, V: severity, C: code, M: message, D: detail, H: hint, R: routine });
  const parts = fields.flatMap(([letter, text]) => (text ? [cstring(letter + text)] : []));
  return messageOf(severity === 'NOTICE' ? Backend.NoticeResponse : Backend.ErrorResponse, ...parts, Buffer.of(0));
}

export function readReport(body: Buffer): Report & { readonly severity: string } {
  const fields = new Map(readFields(body).map(({ letter, text }) => [letter, text.toString()]));
  return {
    code: fields.get('C') ?? 'XX000',
    message: fields.get('M') ?? '',
    detail: fields.get('D'),
    hint: fields.get('H'),
    routine: fields.get('R'),
    severity: fields.get('V') ?? fields.get('S') ?? '',
  };
}

/** The beginning of an error or a notice, as a whole one. Its severity and code come first. */
export function closeReport(beginning: Buffer): Buffer {
  return Buffer.concat([beginning, Buffer.of(0, 0)]);
}

/** Moves an error's cursor by `shift` characters, or takes it out when the client never saw the text it points into. */
export function withPositionShifted({ type, body }: Message, shift: number | undefined): Message {
  const parts = readFields(body).flatMap(({ letter, text }) => {
    if (letter !== POSITION) return [Buffer.from(letter), text, Buffer.of(0)];
    return shift === undefined ? [] : [cstring(letter + (Number(text.toString()) + shift))];
  });
  return messageOf(type, ...parts, Buffer.of(0));
}

export function readTextRow(body: Buffer): (string | null)[] {
  const reader = new BodyReader(body);
  return reader.list(() => reader.value()?.toString() ?? null);
}

/** The names and types in a RowDescription or a NoData, as a text to compare. */
export function readShape({ type, body }: Message): string {
  if (type === Backend.NoData) return '';
  const reader = new BodyReader(body);
  const columns = reader.list(() => {
    const [name, , typeOid] = [reader.cstring(), reader.bytes(6), reader.uint32(), reader.bytes(8)];
    return [name, typeOid];
  });
  return JSON.stringify(columns);
}

export function readParameterStatus(body: Buffer): [name: string, value: string] {
  const reader = new BodyReader(body);
  return [reader.cstring(), reader.cstring()];
}

export function readCommandTag(body: Buffer): string {
  return body.toString('latin1', 0, body.length - 1);
}

function readFields(body: Buffer): { letter: string; text: Buffer }[] {
  const reader = new BodyReader(body);
  return reader.listUntilZero(() => ({ letter: reader.bytes(1).toString(), text: reader.terminated() }));
}
