import { BodyReader } from './body-reader.js';
import { Backend, cstring, int32, type Message, messageOf } from './message.js';

/** What an Authentication message asks for. */
export const Request = { Ok: 0, Cleartext: 3, Md5: 5, Sasl: 10, SaslContinue: 11, SaslFinal: 12 } as const;

export const SCRAM_PLUS = 'SCRAM-SHA-256-PLUS';

export interface Authentication {
  readonly request: number;
  readonly data: Buffer;
}

export function readAuthentication(body: Buffer): Authentication {
  const reader = new BodyReader(body);
  return { request: reader.uint32(), data: reader.rest() };
}

export function authenticationMessage(request: number, ...data: Buffer[]): Message {
  return messageOf(Backend.Authentication, int32(request), ...data);
}

export function readMechanisms(data: Buffer): string[] {
  const reader = new BodyReader(data);
  return reader.listUntilZero(() => reader.cstring());
}

export function mechanismsMessage(mechanisms: readonly string[]): Message {
  return authenticationMessage(Request.Sasl, ...mechanisms.map(cstring), Buffer.of(0));
}
