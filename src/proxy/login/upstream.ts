import { readFile } from 'node:fs/promises';
import { connect, isIP, type Socket } from 'node:net';
import { checkServerIdentity, connect as connectTls, TLSSocket } from 'node:tls';
import type { Upstream } from '../../config/address.js';
import { ALPN_PROTOCOL, SSL_REQUEST } from '../../wire/opening.js';
import { upstreamUnreachable } from './errors.js';
import { eventOf, prepareSocket, readBytes } from './sockets.js';

const CONNECT_MS = 10_000;

/** A connection to Postgres that is ready for its first packet, with TLS as `sslmode` says. */
export async function connectUpstream(upstream: Upstream, signal: AbortSignal): Promise<Socket> {
  const { address, sslmode } = upstream;
  const socket = prepareSocket(connect(address));
  const giveUp = () => socket.destroy(new Error('no answer in time'));
  const timer = setTimeout(giveUp, CONNECT_MS);
  signal.addEventListener('abort', giveUp);
  try {
    await eventOf(socket, 'connect');
    return 'path' in address || sslmode === 'disable' ? socket : await negotiateTls(socket, address.host, upstream);
  } catch (error) {
    const cause = socket.errored ?? (error as Error);
    socket.destroy();
    throw upstreamUnreachable(address, cause);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
}

/** The fingerprint of the server's certificate, if the connection has TLS. */
export function fingerprintOf(server: Socket): string | undefined {
  return server instanceof TLSSocket ? server.getPeerCertificate().fingerprint256 : undefined;
}

async function negotiateTls(socket: Socket, host: string, { sslmode, sslrootcert }: Upstream): Promise<Socket> {
  const ca = sslrootcert && sslrootcert !== 'system' ? await readFile(sslrootcert) : undefined;
  socket.write(SSL_REQUEST);
  const answer = (await readBytes(socket, 1)).toString();
  if (socket.readableLength > 0 || !'SN'.includes(answer)) throw new Error('it does not answer as Postgres does');
  if (answer === 'N' && sslmode === 'prefer') return socket;
  if (answer === 'N') throw new Error(`it does not accept TLS, and sslmode is ${sslmode}`);

  const secure = connectTls({
    socket,
    host,
    ca,
    servername: isIP(host) ? undefined : host,
    ALPNProtocols: [ALPN_PROTOCOL],
    // As in libpq, a root certificate makes `require` verify the chain.
    rejectUnauthorized: sslmode.startsWith('verify') || (sslmode === 'require' && sslrootcert !== undefined),
    checkServerIdentity: sslmode === 'verify-full' ? checkServerIdentity : () => undefined,
  });
  await eventOf(prepareSocket(secure), 'secureConnect');
  return secure;
}
