export interface Login {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly password?: string;
  readonly database: string;
}

export function postgresUrl({ host, port, user, password, database }: Login): string {
  const secret = password === undefined ? '' : `:${encodeURIComponent(password)}`;
  const server = host.includes(':') ? `[${host}]` : encodeURIComponent(host);
  return `postgres://${encodeURIComponent(user)}${secret}@${server}:${port}/${encodeURIComponent(database)}`;
}
