import { type Address, formatAddress } from '../../config/address.js';
import { PgError } from '../../db/pg-error.js';

const INVALID_AUTHORIZATION = '28000';

export const CHANNEL_BINDING_CAUSE =
  "Postgres and askgate present different certificates, and SCRAM binds a login to the server's.";
export const CHANNEL_BINDING_REMEDY =
  'Reach Postgres by a Unix socket or over loopback with sslmode=disable, give askgate the same certificate and key as Postgres, ' +
  'set auth: password in askgate.yaml, or connect with channel_binding=disable.';

export function upstreamUnreachable(address: Address, cause: Error & { code?: string }): PgError {
  return new PgError({
    code: '08001',
    message: `could not connect to the database server at ${formatAddress(address)}: ${cause.message || cause.code}`,
    hint: 'Check that Postgres is running, and the upstream setting of askgate with its sslmode and sslrootcert.',
  });
}

export function tooManyConnections(limit: number): PgError {
  return new PgError({ code: '53300', message: `too many connections to askgate (the limit is ${limit})` });
}

export function loginTimedOut(limitMs: number): PgError {
  return new PgError({ code: '57014', message: `login did not finish within ${limitMs} ms` });
}

export function tlsRequired(): PgError {
  return new PgError({
    code: INVALID_AUTHORIZATION,
    message: 'askgate requires TLS when it listens beyond loopback',
    hint: 'Connect with sslmode=require or stricter.',
  });
}

export function loginWithoutChallenge(): PgError {
  return new PgError({
    code: INVALID_AUTHORIZATION,
    message: 'askgate refuses a login that the server granted without asking for a password',
    detail: 'Postgres sees only the address and user of askgate, so a trust or peer line lets anyone in as anyone.',
    hint: "Use scram-sha-256 for askgate's address in pg_hba.conf.",
  });
}

export function unsupportedAuthentication(request: number): PgError {
  return new PgError({
    code: INVALID_AUTHORIZATION,
    message: `askgate cannot relay the server's authentication method (request ${request})`,
    hint: "Use scram-sha-256 for askgate's address in pg_hba.conf.",
  });
}

export function channelBindingCannotWork(): PgError {
  return new PgError({
    code: INVALID_AUTHORIZATION,
    message: 'SCRAM channel binding cannot pass through askgate',
    detail: CHANNEL_BINDING_CAUSE,
    hint: CHANNEL_BINDING_REMEDY,
  });
}

export function scramFailed(cause: Error): PgError {
  return new PgError({ code: INVALID_AUTHORIZATION, message: `could not log in to the server: ${cause.message}` });
}
