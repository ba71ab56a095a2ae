import { BodyReader } from './body-reader.js';
import { int32, LENGTH_BYTES, ProtocolViolation } from './message.js';

const CANCEL_CODE = 80877102;
const SSL_CODE = 80877103;
const GSS_CODE = 80877104;
const PROTOCOL_MAJOR = 3;

/** The first byte of a TLS handshake. As the first byte of a length it would be far over any limit. */
export const TLS_HANDSHAKE = 0x16;
export const ALPN_PROTOCOL = 'postgresql';
export const SSL_REQUEST = openingPacket(int32(SSL_CODE));

/** The packets that can begin a connection. They have a length but no type byte. */
export type Opening =
  | { readonly kind: 'ssl' | 'gss' }
  | { readonly kind: 'cancel'; readonly key: Buffer; readonly packet: Buffer }
  | Startup;

export interface Startup {
  readonly kind: 'startup';
  readonly parameters: ReadonlyMap<string, string>;
  readonly packet: Buffer;
}

export function readOpening(body: Buffer): Opening {
  const reader = new BodyReader(body);
  const code = reader.uint32();
  if (code === SSL_CODE) return { kind: 'ssl' };
  if (code === GSS_CODE) return { kind: 'gss' };
  if (code === CANCEL_CODE) return { kind: 'cancel', key: reader.rest(), packet: openingPacket(body) };
  if (code >>> 16 !== PROTOCOL_MAJOR) {
    throw new ProtocolViolation(`unsupported frontend protocol ${code >>> 16}.${code & 0xffff}`);
  }
  const parameters = new Map(reader.listUntilZero(() => [reader.cstring(), reader.cstring()] as const));
  return { kind: 'startup', parameters, packet: openingPacket(body) };
}

export function openingPacket(body: Buffer): Buffer {
  return Buffer.concat([int32(body.length + LENGTH_BYTES), body]);
}
