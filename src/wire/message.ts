// Formats: https://www.postgresql.org/docs/current/protocol-message-formats.html

const byte = (letter: string) => letter.charCodeAt(0);

/** The types of the messages that a client sends. */
export const Frontend = {
  Bind: byte('B'),
  Close: byte('C'),
  CopyData: byte('d'),
  CopyDone: byte('c'),
  CopyFail: byte('f'),
  Describe: byte('D'),
  Execute: byte('E'),
  Flush: byte('H'),
  FunctionCall: byte('F'),
  Parse: byte('P'),
  Password: byte('p'),
  Query: byte('Q'),
  Sync: byte('S'),
  Terminate: byte('X'),
} as const;

/** The types of the server's messages that askgate tells apart. */
export const Backend = {
  Authentication: byte('R'),
  BackendKeyData: byte('K'),
  BindComplete: byte('2'),
  CloseComplete: byte('3'),
  CommandComplete: byte('C'),
  CopyData: byte('d'),
  CopyInResponse: byte('G'),
  DataRow: byte('D'),
  EmptyQueryResponse: byte('I'),
  ErrorResponse: byte('E'),
  FunctionCallResponse: byte('V'),
  NegotiateProtocolVersion: byte('v'),
  NoData: byte('n'),
  NoticeResponse: byte('N'),
  NotificationResponse: byte('A'),
  ParameterDescription: byte('t'),
  ParameterStatus: byte('S'),
  ParseComplete: byte('1'),
  PortalSuspended: byte('s'),
  ReadyForQuery: byte('Z'),
  RowDescription: byte('T'),
} as const;

/** A type byte, then a length that counts itself and the body. */
export const HEADER_BYTES = 5;
export const LENGTH_BYTES = 4;

export interface Message {
  readonly type: number;
  readonly body: Buffer;
}

/** Bytes that are not the Postgres protocol. The connection cannot go on. */
export class ProtocolViolation extends Error {
  override name = 'ProtocolViolation';
}

export function encode({ type, body }: Message): Buffer {
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  bytes.writeUInt8(type);
  bytes.writeUInt32BE(body.length + LENGTH_BYTES, 1);
  body.copy(bytes, HEADER_BYTES);
  return bytes;
}

export function messageOf(type: number, ...parts: Buffer[]): Message {
  return { type, body: Buffer.concat(parts) };
}

export function int16(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(2);
  bytes.writeUInt16BE(value);
  return bytes;
}

/** Takes both lengths, which may be -1, and oids, which are unsigned. */
export function int32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32BE(value >>> 0);
  return bytes;
}

/** A zero byte would end the text early and turn the rest into other fields, so it becomes U+FFFD. */
export function cstring(text: string): Buffer {
  return Buffer.from(`${text.replaceAll('\0', '\ufffd')}\0`);
}
