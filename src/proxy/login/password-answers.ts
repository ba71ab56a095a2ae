import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { type Authentication, authenticationMessage, readMechanisms, Request } from '../../wire/authentication.js';
import { BodyReader } from '../../wire/body-reader.js';
import { cstring, Frontend, int32, type Message, messageOf } from '../../wire/message.js';
import { scramFailed } from './errors.js';
import { type Answerer, askClient } from './relayed-answers.js';

interface ScramSession {
  readonly mechanism: string;
  readonly response: string;
}

/** node-postgres's SCRAM client, with channel binding. The package exports it, but without types. */
const scram = createRequire(import.meta.url)('pg/lib/crypto/sasl.js') as {
  startSession(mechanisms: string[], stream?: TLSSocket): ScramSession;
  continueSession(session: ScramSession | undefined, password: string, data: string, stream?: TLSSocket): Promise<void>;
  finalizeSession(session: ScramSession | undefined, data: string): void;
};

/** Takes the password from the client, and answers the server with it. It is kept no longer than the login. */
export function passwordAnswers(client: Socket, server: Socket, user: string): Answerer {
  const stream = server instanceof TLSSocket ? server : undefined;
  let password: string | undefined;
  let session: ScramSession | undefined;

  async function answer({ request, data }: Authentication, secret: string): Promise<Message | undefined> {
    if (request === Request.Cleartext) return response(cstring(secret));
    if (request === Request.Md5) return response(cstring(`md5${md5(md5(secret, user), data)}`));
    if (request === Request.SaslFinal) return void scram.finalizeSession(session, data.toString());
    if (request === Request.Sasl) {
      session = scram.startSession(readMechanisms(data), stream);
      return response(cstring(session.mechanism), int32(session.response.length), Buffer.from(session.response));
    }
    await scram.continueSession(session, secret, data.toString(), stream);
    return response(Buffer.from(session?.response ?? ''));
  }

  return async (challenge) => {
    password ??= new BodyReader((await askClient(client, authenticationMessage(Request.Cleartext))).body).cstring();
    return answer(challenge, password).catch((cause: Error) => Promise.reject(scramFailed(cause)));
  };
}

function response(...parts: Buffer[]): Message {
  return messageOf(Frontend.Password, ...parts);
}

function md5(first: string, second: string | Buffer): string {
  return createHash('md5').update(first).update(second).digest('hex');
}
