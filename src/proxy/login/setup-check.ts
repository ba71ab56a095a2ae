import type { Config } from '../../config/config.js';
import type { Credentials } from './client-tls.js';
import { CHANNEL_BINDING_CAUSE, CHANNEL_BINDING_REMEDY } from './errors.js';
import { connectUpstream, fingerprintOf } from './upstream.js';

const CHECK_MS = 2000;

/** Why logins will fail with this set-up, if they will. The server may be down just now, so it is only a warning. */
export async function setupWarning(config: Config, credentials: Credentials | undefined): Promise<string | undefined> {
  try {
    const server = await connectUpstream(config.upstream, AbortSignal.timeout(CHECK_MS));
    const fingerprint = fingerprintOf(server);
    server.end().resume();
    if (config.auth !== 'relay' || !credentials || !fingerprint || fingerprint === credentials.fingerprint) return;
    return `psql and JDBC will not be able to log in over TLS. ${CHANNEL_BINDING_CAUSE} ${CHANNEL_BINDING_REMEDY}`;
  } catch (error) {
    return (error as Error).message;
  }
}
