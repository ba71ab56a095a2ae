import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import type { Config } from '../../config/config.js';
import { loadConfig } from '../../config/load.js';
import { loadDatabase } from '../../eval/databases.js';
import { connectTo } from '../connect.js';
import type { EmbeddedPostgres } from './embedded-postgres.js';

export const ROLES = {
  analyst: 'sees everything',
  support: 'sees no salaries or suppliers, masked emails, and only European orders',
};

export type Role = keyof typeof ROLES;

export interface RoleLogin {
  readonly user: Role;
  readonly password: string;
  readonly database: string;
}

const DATABASE = 'shop';

const shipped = (name: string) => fileURLToPath(new URL(`../../../schemas/${name}`, import.meta.url));

export function companyRules(): Config {
  return loadConfig(shipped('demo.yaml')).config;
}

/** Fills a server with the sample company, and gives each role a password for this run. */
export async function createCompany(postgres: EmbeddedPostgres): Promise<RoleLogin[]> {
  const connect = connectTo(postgres.target());
  await loadDatabase(connect, DATABASE, shipped('demo.sql'));
  const logins = Object.keys(ROLES).map((user) => ({
    user: user as Role,
    password: randomBytes(6).toString('hex'),
    database: DATABASE,
  }));
  const statements = logins.map(({ user, password }) => `ALTER ROLE ${user} PASSWORD ${pg.escapeLiteral(password)}`);
  const client = await connect();
  await client.query(statements.join('; ')).finally(() => client.end());
  return logins;
}
