import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import type { Config } from '../../config/config.js';
import { log } from '../../observe/log.js';
import { ALPN_PROTOCOL } from '../../wire/opening.js';
import { prepareSocket } from './sockets.js';

/** What askgate shows its clients. */
export interface Credentials {
  readonly context: SecureContext;
  readonly fingerprint: string;
}

/** Reads the files at once, and again after each reload, so that a renewed certificate needs no restart. */
export function followCredentials(config: () => Config): () => Credentials | undefined {
  let seen = config();
  let credentials = seen.tls && readCredentials(seen.tls);
  return () => {
    if (config() === seen) return credentials;
    seen = config();
    try {
      if (seen.tls) credentials = readCredentials(seen.tls);
    } catch (error) {
      log.error(`${(error as Error).message}; keeping the certificate in use`);
    }
    return credentials;
  };
}

export function acceptTls(socket: Socket, { context }: Credentials): TLSSocket {
  return prepareSocket(
    new TLSSocket(socket, { isServer: true, secureContext: context, ALPNProtocols: [ALPN_PROTOCOL] }),
  );
}

function readCredentials(files: { cert: string; key: string }): Credentials {
  try {
    const [cert, key] = [readFileSync(files.cert), readFileSync(files.key)];
    return { context: createSecureContext({ cert, key }), fingerprint: new X509Certificate(cert).fingerprint256 };
  } catch (cause) {
    const message = `could not load the TLS certificate "${files.cert}" with the key "${files.key}"`;
    throw new Error(`${message}: ${(cause as Error).message}`, { cause });
  }
}
