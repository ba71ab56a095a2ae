import type { Socket } from 'node:net';
import { type Report, reportMessage } from '../../wire/backend.js';
import { encode } from '../../wire/message.js';

export const LINGER_MS = 1000;

/** Gathers the writes of one turn of the event loop into one system call. */
export function writeSoon(socket: Socket, bytes: Buffer): void {
  if (!socket.writable) return;
  if (socket.writableCorked === 0) {
    socket.cork();
    process.nextTick(uncork, socket);
  }
  socket.write(bytes);
}

/** Sends what is pending and closes. It reads on meanwhile, as closing with unread bytes can lose the last ones sent. */
export function hangUp(socket: Socket, reason?: Report): void {
  if (reason) writeSoon(socket, encode(reportMessage('FATAL', reason)));
  socket.removeAllListeners('data').resume();
  socket.end(() => socket.destroyed || setTimeout(() => socket.destroy(), LINGER_MS).unref());
}

function uncork(socket: Socket): void {
  socket.uncork();
}
