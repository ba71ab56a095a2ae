import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lchown, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { type Login, postgresUrl } from '../../db/url.js';
import type { Target } from '../connect.js';
import { freePort, LOOPBACK } from '../free-port.js';
import { unpackPostgres } from './postgres-binaries.js';

export interface PostgresOptions {
  /** Server settings, as in postgresql.conf. */
  readonly settings?: Readonly<Record<string, string>>;
  /** pg_hba.conf lines, put ahead of the one that asks everyone for SCRAM. */
  readonly hba?: readonly string[];
  /** Files for the data folder, by name, such as server.crt and server.key. */
  readonly files?: Readonly<Record<string, string>>;
  /** Another Postgres to run than the packaged one. */
  readonly binFolder?: string;
}

const SUPERUSER = 'postgres';
const READY = 'database system is ready to accept connections';

// Postgres refuses to run as root, so root hands it to "nobody".
const ACCOUNT = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

const DEFAULT_SETTINGS = {
  listen_addresses: LOOPBACK,
  unix_socket_directories: '',
  fsync: 'off',
  shared_buffers: '32MB',
};

// Reads the server's pid, or an empty line once it has stopped. Its input closes however we end, SIGKILL included.
const JANITOR = 'while read line; do pid=$line; done; [ -n "$pid" ] && kill -QUIT "$pid" && sleep 1; rm -rf "$1"';

/** A throwaway Postgres on a free loopback port. Nothing of it outlives this process. */
export class EmbeddedPostgres {
  readonly host = LOOPBACK;
  /** The password of the superuser, postgres. */
  readonly password = randomBytes(12).toString('hex');
  private server?: ChildProcess;
  private readonly janitor: ChildProcess;

  static async start(options: PostgresOptions = {}): Promise<EmbeddedPostgres> {
    const port = await freePort();
    const postgres = new EmbeddedPostgres(port, await mkdtemp(path.join(tmpdir(), 'askgate-postgres-')), options);
    try {
      await postgres.createCluster();
      await postgres.resume();
      return postgres;
    } catch (cause) {
      await postgres.stop();
      const { code, message } = cause as NodeJS.ErrnoException;
      const remedy = code === 'EACCES' ? '; set TMPDIR to a folder where every account may run programs' : '';
      throw new Error(`could not start embedded Postgres: ${message}${remedy}`, { cause });
    }
  }

  private constructor(
    readonly port: number,
    private readonly folder: string,
    private readonly options: PostgresOptions,
  ) {
    this.janitor = spawn('/bin/sh', ['-c', JANITOR, 'sh', folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    // A janitor that someone killed must not take this process with it.
    this.janitor.stdin?.on('error', () => {});
  }

  /** By default the superuser's, for the database postgres. */
  url(login: Partial<Login> = {}): string {
    const { host, port, password } = this;
    return postgresUrl({ host, port, user: SUPERUSER, password, database: 'postgres', ...login });
  }

  /** The same for our own connections, which the user's PGSSLMODE and PGOPTIONS are not meant for. */
  target(login: Partial<Login> = {}): Target {
    const { host, port, password } = this;
    return {
      upstream: { address: { host, port }, sslmode: 'disable' },
      login: { host, port, user: SUPERUSER, password, database: 'postgres', ssl: false, options: ' ', ...login },
    };
  }

  /** Shuts the server down, closing its connections, and keeps its data for `resume`. */
  async halt(): Promise<void> {
    await endProcess(this.server, (server) => server.kill('SIGINT'));
  }

  /** Starts a halted server again, on the same port. */
  async resume(): Promise<void> {
    const settings = { ...DEFAULT_SETTINGS, ...this.options.settings, port: this.port };
    const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    // Detached, so that Ctrl-C reaches this process alone and it can stop things in order.
    this.server = spawn(path.join(this.binFolder, 'postgres'), ['-D', this.dataFolder, ...flags], {
      ...this.spawnOptions,
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.janitor.stdin?.write(`${this.server.pid ?? ''}\n`);
    this.server.once('exit', () => this.janitor.stdin?.write('\n'));
    await untilReady(this.server);
  }

  /** Shuts the server down and deletes its files. */
  async stop(): Promise<void> {
    await this.halt();
    await endProcess(this.janitor, (janitor) => janitor.stdin?.end());
  }

  private get binFolder(): string {
    return this.options.binFolder ?? path.join(this.folder, 'native', 'bin');
  }

  private get dataFolder(): string {
    return path.join(this.folder, 'data');
  }

  /** The environment is bare, since the user's PG* variables are meant for their own server. */
  private get spawnOptions() {
    return { ...ACCOUNT, cwd: this.folder, env: { LC_ALL: 'C' } };
  }

  private async createCluster(): Promise<void> {
    const passwordFile = path.join(this.folder, 'password');
    await writeFile(passwordFile, this.password);
    if (!this.options.binFolder) await unpackPostgres(this.folder);
    await handOver(this.folder);

    const flags = ['--auth=scram-sha-256', '--encoding=UTF8', '--locale=C', '--no-sync', `--pwfile=${passwordFile}`];
    const initdb = path.join(this.binFolder, 'initdb');
    await promisify(execFile)(initdb, ['-D', this.dataFolder, '-U', SUPERUSER, ...flags], this.spawnOptions);

    const hba = [
      ...(this.options.hba ?? []),
      'host all all all scram-sha-256',
      'host replication all all scram-sha-256',
    ];
    for (const [name, text] of Object.entries({ 'pg_hba.conf': hba.join('\n'), ...this.options.files })) {
      const file = path.join(this.dataFolder, name);
      await writeFile(file, text, { mode: 0o600 });
      if (ACCOUNT) await lchown(file, ACCOUNT.uid, ACCOUNT.gid);
    }
  }
}

async function handOver(folder: string): Promise<void> {
  if (!ACCOUNT) return;
  const names = ['.', ...(await readdir(folder, { recursive: true }))];
  await Promise.all(names.map((name) => lchown(path.join(folder, name), ACCOUNT.uid, ACCOUNT.gid)));
}

async function endProcess(child: ChildProcess | undefined, end: (child: ChildProcess) => void): Promise<void> {
  if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return;
  end(child);
  await once(child, 'exit');
}

function untilReady(server: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let log = '';
    server.stderr?.on('data', function read(chunk: Buffer) {
      log += chunk.toString();
      if (!log.includes(READY)) return;
      server.stderr?.off('data', read).resume();
      resolve();
    });
    server.once('error', reject);
    server.once('close', () => reject(new Error(log.trim())));
  });
}
