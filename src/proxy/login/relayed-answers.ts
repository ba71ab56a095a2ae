import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import {
  type Authentication,
  authenticationMessage,
  mechanismsMessage,
  readMechanisms,
  Request,
  SCRAM_PLUS,
} from '../../wire/authentication.js';
import { BodyReader } from '../../wire/body-reader.js';
import { Frontend, type Message, ProtocolViolation } from '../../wire/message.js';
import type { Credentials } from './client-tls.js';
import { channelBindingCannotWork } from './errors.js';
import { readMessage, writeMessage } from './sockets.js';
import { fingerprintOf } from './upstream.js';

/** Gives the answer to a step of the server's challenge, if the step takes one. */
export type Answerer = (challenge: Authentication) => Promise<Message | undefined>;

/** The client answers the server itself, so askgate never learns a password that SCRAM or md5 hides. */
export function relayedAnswers(client: Socket, server: Socket, credentials: Credentials | undefined): Answerer {
  async function chooseMechanism(offered: string[]): Promise<Message> {
    // libpq fails at an offer of channel binding without TLS. With TLS, removing the offer looks like an attack.
    const usable = client instanceof TLSSocket ? offered : offered.filter((name) => name !== SCRAM_PLUS);
    const answer = await askClient(client, mechanismsMessage(usable));
    const bindsChannel = new BodyReader(answer.body).cstring() === SCRAM_PLUS;
    if (bindsChannel && fingerprintOf(server) !== credentials?.fingerprint) throw channelBindingCannotWork();
    return answer;
  }

  return async ({ request, data }) => {
    if (request === Request.Sasl) return chooseMechanism(readMechanisms(data));
    const message = authenticationMessage(request, data);
    return request === Request.SaslFinal ? void writeMessage(client, message) : askClient(client, message);
  };
}

export async function askClient(client: Socket, challenge: Message): Promise<Message> {
  writeMessage(client, challenge);
  const answer = await readMessage(client);
  if (answer.type !== Frontend.Password) throw new ProtocolViolation('expected a password response');
  return answer;
}
