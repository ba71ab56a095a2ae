import { join } from 'node:path';

/** A TCP address or a Unix socket's file, in the form that `net.connect` and `server.listen` take. */
export type Address = { readonly host: string; readonly port: number } | { readonly path: string };

const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type SslMode = (typeof SSL_MODES)[number];

export interface Upstream {
  readonly address: Address;
  readonly sslmode: SslMode;
  readonly sslrootcert?: string;
}

const POSTGRES_PORT = 5432;
const LOOPBACK = '127.0.0.1';
const HOST_AND_PORT = /^(?:\[(?<ipv6>[^\]]+)\]|(?<name>[^\s:@?[\]]+))(?::(?<port>[^:]*))?$/;
const URL_PARAMETERS = ['host', 'port', 'sslmode', 'sslrootcert'];

/** Reads HOST:PORT, [IPV6]:PORT, a bare loopback PORT, or a socket's FOLDER:PORT or file. */
export function parseAddress(text: string, defaultPort: number): Address {
  if (/^\d+$/.test(text)) return { host: LOOPBACK, port: parsePort(text) };
  const { ipv6, name, port } = HOST_AND_PORT.exec(text)?.groups ?? {};
  const host = ipv6 ?? name;
  if (host === undefined) throw new Error('expected HOST:PORT, [IPV6]:PORT or the folder of a Unix socket');
  return addressOf(host, port === undefined ? defaultPort : parsePort(port));
}

/** Reads an address or a postgres:// URL. The URL's user, password and database are the client's to give. */
export function parseUpstream(text: string): Upstream {
  if (!text.includes('://')) {
    const address = parseAddress(text, POSTGRES_PORT);
    return { address, sslmode: defaultSslMode(address) };
  }
  if (!/^postgres(ql)?:/i.test(text) || !URL.canParse(text)) throw new Error('expected postgres://HOST:PORT');

  const { hostname, port, searchParams } = new URL(text);
  const unsupported = [...searchParams.keys()].find((name) => !URL_PARAMETERS.includes(name));
  if (unsupported !== undefined) {
    throw new Error(`URL parameter "${unsupported}" is not one of ${URL_PARAMETERS.join(', ')}`);
  }
  const host = searchParams.get('host') ?? decodeURIComponent(hostname).replace(/^\[(.*)\]$/, '$1');
  const portText = searchParams.get('port') ?? port;
  const sslrootcert = searchParams.get('sslrootcert');
  const address = addressOf(host || LOOPBACK, portText ? parsePort(portText) : POSTGRES_PORT);
  return {
    address,
    sslmode: parseSslMode(searchParams.get('sslmode') ?? defaultSslMode(address)),
    ...(sslrootcert && { sslrootcert }),
  };
}

export function formatAddress(address: Address): string {
  if ('path' in address) return address.path;
  return address.host.includes(':') ? `[${address.host}]:${address.port}` : `${address.host}:${address.port}`;
}

/** Whether traffic to an address stays on this machine. */
export function isLocal(address: Address): boolean {
  return 'path' in address || /^(localhost|::1|(::ffff:)?127(\.\d+){3})$/i.test(address.host);
}

function defaultSslMode(address: Address): SslMode {
  return isLocal(address) ? 'prefer' : 'verify-full';
}

function addressOf(host: string, port: number): Address {
  if (!host.startsWith('/')) return { host, port };
  return { path: /\/\.s\.PGSQL\.\d+$/.test(host) ? host : join(host, `.s.PGSQL.${port}`) };
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new Error('the port must be a number from 0 to 65535');
  return Number(text);
}

function parseSslMode(text: string): SslMode {
  const mode = SSL_MODES.find((known) => known === text);
  if (!mode) throw new Error(`sslmode "${text}" is not one of ${SSL_MODES.join(', ')}`);
  return mode;
}
