import { once } from 'node:events';
import { lstat, unlink } from 'node:fs/promises';
import { type AddressInfo, connect, type Server } from 'node:net';
import { type Address, formatAddress } from '../config/address.js';

/** Room for a pool that opens all its connections at once. */
const BACKLOG = 4096;

const CAUSES: Record<string, string> = {
  EADDRINUSE: 'the address is already in use; stop what holds it, or choose another with --listen',
  EACCES: 'permission denied',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'the host name is not known',
};

/** Returns the address in use, which tells the port that 0 was given. */
export async function listen(server: Server, address: Address): Promise<Address> {
  try {
    if ('path' in address) await removeStaleSocket(address.path);
    // Like Postgres's own socket, it is open to every local user, who must still log in.
    await once(server.listen({ ...address, backlog: BACKLOG, writableAll: 'path' in address }), 'listening');
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new Error(`could not listen on ${formatAddress(address)}: ${CAUSES[code] ?? message}`, { cause });
  }
  return 'path' in address ? address : { host: address.host, port: (server.address() as AddressInfo).port };
}

/** A killed process leaves its socket file behind. */
async function removeStaleSocket(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => undefined))?.isSocket()) return;
  const probe = connect(path);
  try {
    await once(probe, 'connect');
    probe.destroy();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED') await unlink(path);
  }
}
