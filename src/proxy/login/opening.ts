import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { LENGTH_BYTES, ProtocolViolation } from '../../wire/message.js';
import { ALPN_PROTOCOL, type Opening, readOpening, TLS_HANDSHAKE } from '../../wire/opening.js';
import { connectionClosed } from '../errors.js';
import { MAX_STARTUP_BYTES } from '../limits.js';
import { acceptTls, type Credentials } from './client-tls.js';
import { eventOf, readBytes } from './sockets.js';

/** A client's connection. Its socket is replaced when TLS begins. */
export interface Peer {
  socket: Socket;
}

/** Settles encryption, and returns the packet that says what the client wants. */
export async function readRequest(
  peer: Peer,
  credentials: Credentials | undefined,
): Promise<Extract<Opening, { packet: Buffer }>> {
  await acceptDirectTls(peer, credentials);
  const negotiated = new Set<string>();
  for (;;) {
    const opening = await readPacket(peer.socket);
    if ('packet' in opening) return opening;
    if (negotiated.has(opening.kind) || peer.socket instanceof TLSSocket) {
      throw new ProtocolViolation('encryption was already negotiated');
    }
    negotiated.add(opening.kind);
    // Bytes sent before the handshake could have been put there by anyone on the path.
    if (peer.socket.readableLength > 0) throw new ProtocolViolation('received unencrypted data after SSL request');
    const accepted = opening.kind === 'ssl' ? credentials : undefined;
    peer.socket.write(accepted ? 'S' : 'N');
    if (accepted) await startTls(peer, accepted);
  }
}

async function acceptDirectTls(peer: Peer, credentials: Credentials | undefined): Promise<void> {
  const first = await readBytes(peer.socket, 1);
  peer.socket.unshift(first);
  if (first[0] !== TLS_HANDSHAKE) return;
  if (!credentials) throw connectionClosed();
  const { alpnProtocol } = await startTls(peer, credentials);
  if (alpnProtocol !== ALPN_PROTOCOL) throw new ProtocolViolation('direct TLS needs the ALPN protocol "postgresql"');
}

async function startTls(peer: Peer, credentials: Credentials): Promise<TLSSocket> {
  const secure = acceptTls(peer.socket, credentials);
  peer.socket = secure;
  await eventOf(secure, 'secure').catch(() => {
    secure.destroy();
    throw connectionClosed();
  });
  return secure;
}

async function readPacket(socket: Socket): Promise<Opening> {
  const length = (await readBytes(socket, LENGTH_BYTES)).readUInt32BE() - LENGTH_BYTES;
  if (length < LENGTH_BYTES || length > MAX_STARTUP_BYTES)
    throw new ProtocolViolation('invalid length of startup packet');
  return readOpening(await readBytes(socket, length));
}
