import type { Socket } from 'node:net';
import { readMessage } from '../../../src/proxy/login/sockets.js';
import { readCommandTag, readReport, readShape, readTextRow } from '../../../src/wire/backend.js';
import {
  bindMessage,
  closeMessage,
  describeMessage,
  executeMessage,
  parseMessage,
  textParameter,
} from '../../../src/wire/frontend.js';
import { cstring, encode, Frontend, int16, type Message, messageOf } from '../../../src/wire/message.js';
import { openingPacket } from '../../../src/wire/opening.js';
import { connect } from '../../support/postgres.js';

export { FLUSH, SYNC } from '../../../src/wire/frontend.js';

export const query = (sql: string) => messageOf(Frontend.Query, cstring(sql));
export const parse = (sql: string, name = '', types: number[] = []) => parseMessage(name, sql, types);
export const bind = (statement = '', portal = '', values: string[] = []) =>
  bindMessage(portal, statement, values.map(textParameter));
export const execute = (portal = '', rows = 0) => executeMessage(portal, rows);
export const describePortal = (name = '') => describeMessage({ kind: 'portal', name });
export const describeStatement = (name = '') => describeMessage({ kind: 'statement', name });
export const closeStatement = (name = '') => closeMessage({ kind: 'statement', name });
export const copyData = (text: string) => messageOf(Frontend.CopyData, Buffer.from(text));
export const COPY_DONE = messageOf(Frontend.CopyDone);
/** One statement in the extended protocol, without a Sync. */
export const statement = (sql: string) => [parse(sql), bind(), describePortal(), execute()];

/** Sends exactly the messages it is given, over a connection that node-postgres has logged in. */
export class RawClient {
  private constructor(readonly socket: Socket) {}

  static async connect(url: string): Promise<RawClient> {
    const client = await connect(url);
    const socket = client.connection.stream as Socket;
    for (const listener of socket.listeners('data')) socket.off('data', listener as () => void);
    return new RawClient(socket.pause());
  }

  send(...messages: Message[]): void {
    this.socket.write(Buffer.concat(messages.map(encode)));
  }

  /** A line for each reply, until `count` of them have started with one of the letters in `last`. */
  async receive(count = 1, last = 'Z'): Promise<string[]> {
    const lines: string[] = [];
    for (let seen = 0; seen < count;) {
      const line = lineOf(await readMessage(this.socket));
      if (line) lines.push(line);
      if (line && last.includes(line[0]!)) seen++;
    }
    return lines;
  }

  /** Sends, and reads one ReadyForQuery for each Sync or Query. */
  exchange(...messages: Message[]): Promise<string[]> {
    this.send(...messages);
    return this.receive(messages.filter(({ type }) => type === Frontend.Sync || type === Frontend.Query).length);
  }

  close(): void {
    this.socket.destroy();
  }
}

/** Leaves out the NOTICE that shows an answer's SQL, which Postgres alone would not send. */
function lineOf(message: Message): string | undefined {
  const { body } = message;
  const letter = String.fromCharCode(message.type);
  if (letter === 'N' && readReport(body).code === '00000') return undefined;
  if (letter === 'E' || letter === 'N') return `${letter} ${readReport(body).code}`;
  if (letter === 'C') return `C ${readCommandTag(body)}`;
  if (letter === 'D') return `D ${JSON.stringify(readTextRow(body))}`;
  if (letter === 'T') return `T ${readShape(message)}`;
  if (letter === 'A') return 'A';
  return `${letter} ${body.toString(letter === 't' ? 'hex' : 'latin1')}`.trim();
}

export function startupPacket(parameters: Record<string, string>, minorVersion = 0): Buffer {
  const pairs = Object.entries(parameters).flat().map(cstring);
  return openingPacket(Buffer.concat([int16(3), int16(minorVersion), ...pairs, Buffer.of(0)]));
}

export function cancelPacket(key: Buffer): Buffer {
  return openingPacket(Buffer.concat([int16(1234), int16(5678), key]));
}
