import type { Socket } from 'node:net';
import { PgError } from '../../db/pg-error.js';
import { readAuthentication, Request } from '../../wire/authentication.js';
import { readParameterStatus } from '../../wire/backend.js';
import { Backend, encode, type Message, ProtocolViolation } from '../../wire/message.js';
import { upstreamLost } from '../errors.js';
import { loginWithoutChallenge, unsupportedAuthentication } from './errors.js';
import type { Answerer } from './relayed-answers.js';
import { readMessage, writeMessage } from './sockets.js';

/** What the server tells a client that has logged in. */
export interface Welcome {
  readonly settings: Map<string, string>;
  /** The process id and secret of BackendKeyData, which a CancelRequest repeats. */
  readonly cancelKey?: Buffer;
  /** The first ReadyForQuery, which the client has not had yet. */
  readonly ready: Buffer;
}

const CHALLENGES = new Set<number>(Object.values(Request));
/** After these the server has all it needs, and has proved what it must. */
const LAST_STEPS = new Set<number>([Request.Cleartext, Request.Md5, Request.SaslFinal]);

/** Follows a login whose startup packet has been sent. Undefined if the server refused it, and told the client why. */
export async function logIn(client: Socket, server: Socket, answerer: Answerer): Promise<Welcome | undefined> {
  return (await authenticate(client, server, answerer)) ? readWelcome(client, server) : undefined;
}

async function authenticate(client: Socket, server: Socket, answerer: Answerer): Promise<boolean> {
  let hasMetChallenge = false;
  for (;;) {
    const message = await readFromServer(server);
    if (message.type !== Backend.Authentication) {
      if (message.type === Backend.ReadyForQuery) throw new ProtocolViolation('the server skipped authentication');
      writeMessage(client, message);
      if (message.type === Backend.ErrorResponse) return false;
      continue;
    }
    const challenge = readAuthentication(message.body);
    if (!CHALLENGES.has(challenge.request)) throw unsupportedAuthentication(challenge.request);
    if (challenge.request === Request.Ok) {
      if (!hasMetChallenge) throw loginWithoutChallenge();
      writeMessage(client, message);
      return true;
    }
    const answer = await answerer(challenge);
    if (answer) writeMessage(server, answer);
    hasMetChallenge = LAST_STEPS.has(challenge.request);
  }
}

async function readWelcome(client: Socket, server: Socket): Promise<Welcome | undefined> {
  const settings = new Map<string, string>();
  const messages: Buffer[] = [];
  let cancelKey: Buffer | undefined;
  let message = await readFromServer(server);
  for (; message.type !== Backend.ReadyForQuery; message = await readFromServer(server)) {
    messages.push(encode(message));
    if (message.type === Backend.ErrorResponse) break;
    if (message.type === Backend.BackendKeyData) cancelKey = message.body;
    if (message.type === Backend.ParameterStatus) settings.set(...readParameterStatus(message.body));
  }
  client.write(Buffer.concat(messages));
  return message.type === Backend.ReadyForQuery ? { settings, cancelKey, ready: encode(message) } : undefined;
}

function readFromServer(server: Socket): Promise<Message> {
  return readMessage(server).catch((error: Error) => Promise.reject(error instanceof PgError ? upstreamLost() : error));
}
