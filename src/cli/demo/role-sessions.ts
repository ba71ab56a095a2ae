import type pg from 'pg';
import { PgError } from '../../db/pg-error.js';
import { errorFields, queryText } from '../../db/pg-session.js';
import type { Conversation } from '../prompt/prompt.js';
import type { Reply } from '../prompt/reply.js';

/** A connection through the proxy for each role, one of which gets the next statement. */
export class RoleSessions implements Conversation {
  readonly commands = { role: (role: string): void => this.switchTo(role) };
  private current: pg.Client;

  constructor(private readonly clients: readonly pg.Client[]) {
    this.current = clients[0]!;
  }

  switchTo(role: string): void {
    const client = this.clients.find(({ user }) => user === role);
    if (client) this.current = client;
    else console.log(`The roles are ${this.clients.map(({ user }) => user).join(' and ')}.`);
  }

  label(): string {
    return this.current.user ?? '';
  }

  async run(statement: string): Promise<Reply> {
    const remarks: string[] = [];
    this.current.on('notice', ({ message = '', detail }) => remarks.push(message, ...(detail ? [detail] : [])));
    try {
      const { fields, rows } = await queryText(this.current, statement);
      return { remarks, fields, rows };
    } catch (error) {
      throw new PgError(errorFields(error));
    } finally {
      this.current.removeAllListeners('notice');
    }
  }
}
