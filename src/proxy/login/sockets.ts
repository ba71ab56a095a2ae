// Reading during login takes exactly the bytes asked for, so whatever follows stays in the socket.
import type { Socket } from 'node:net';
import { encode, HEADER_BYTES, LENGTH_BYTES, type Message, ProtocolViolation } from '../../wire/message.js';
import { connectionClosed } from '../errors.js';
import { MAX_LOGIN_MESSAGE_BYTES } from '../limits.js';

const KEEPALIVE_MS = 60_000;

/** An error is followed by `close`, which is where a session ends. */
export function prepareSocket<Kind extends Socket>(socket: Kind): Kind {
  return socket
    .on('error', () => {})
    .setNoDelay(true)
    .setKeepAlive(true, KEEPALIVE_MS);
}

/** Waits for an event, and rejects if the socket fails or closes first. */
export function eventOf(socket: Socket, event: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const end = (error?: Error) => {
      socket.off(event, onEvent).off('error', end).off('close', onClose);
      if (error) reject(error);
      else resolve();
    };
    const onEvent = () => end();
    const onClose = () => end(connectionClosed());
    if (socket.destroyed) onClose();
    else socket.on(event, onEvent).on('error', end).on('close', onClose);
  });
}

export async function readBytes(socket: Socket, count: number): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (let missing = count; missing > 0;) {
    const part = socket.read(Math.min(missing, socket.readableLength) || undefined) as Buffer | null;
    if (part) parts.push(part);
    else await eventOf(socket, 'readable').catch(() => Promise.reject(connectionClosed()));
    missing -= part?.length ?? 0;
  }
  return Buffer.concat(parts);
}

export async function readMessage(socket: Socket): Promise<Message> {
  const header = await readBytes(socket, HEADER_BYTES);
  const length = header.readInt32BE(1) - LENGTH_BYTES;
  if (length < 0 || length > MAX_LOGIN_MESSAGE_BYTES) throw new ProtocolViolation('invalid message length');
  return { type: header.readUInt8(0), body: await readBytes(socket, length) };
}

export function writeMessage(socket: Socket, message: Message): void {
  socket.write(encode(message));
}
