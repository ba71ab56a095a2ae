import type { Address } from '../config/address.js';

const EVERY_INTERFACE: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** A command for a shell on this machine. User and database come from the upstream's URL, if it has them. */
export function psqlLine(listen: Address, upstreamUrl = ''): string {
  const url = upstreamUrl.includes('://') ? new URL(upstreamUrl) : undefined;
  const options = {
    ...hostAndPort(listen),
    '-U': decodeURIComponent(url?.username ?? ''),
    '-d': decodeURIComponent(url?.pathname.slice(1) ?? ''),
  };
  const words = Object.entries(options).flatMap(([flag, value]) => (value ? [flag, shellWord(value)] : []));
  return ['psql', ...words].join(' ');
}

function hostAndPort(address: Address): Record<'-h' | '-p', string | undefined> {
  if ('host' in address) return { '-h': EVERY_INTERFACE[address.host] ?? address.host, '-p': String(address.port) };
  const [folder, port] = address.path.split('/.s.PGSQL.');
  return { '-h': folder, '-p': port };
}

function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
