import { isDeepStrictEqual } from 'node:util';
import type pg from 'pg';
import type { Role } from '../../src/cli/demo/company.js';

/** A misread reply has the rows of the SQL that the model wrote for it, which is not the SQL meant. */
export const VERDICTS = ['right', 'refused', 'misread', 'wrong', 'lost'] as const;
type Verdict = (typeof VERDICTS)[number];

interface Request {
  readonly text: string;
  /** In the question, so that a reply meant for another client shows. */
  readonly number: number;
  /** Gives the right rows. A question that should be refused has none. */
  readonly sql?: string;
}

// None reads a column or a table that the demo's rules change, so both roles get the same rows.
const QUESTIONS = [
  ['What is the name of the customer with id #', 'SELECT name FROM customers WHERE id = #'],
  ['What is the city of the customer with id #', 'SELECT city FROM customers WHERE id = #'],
  ['How many products have a price above #', 'SELECT count(*) FROM products WHERE price > #'],
  ['What is the subject of the ticket with id #', 'SELECT subject FROM tickets WHERE id = #'],
  ['What is the rating of the review with id #', 'SELECT rating FROM reviews WHERE id = #'],
] as const;
const REPEATED = 10;

let asked = REPEATED;
let sent = 0;

function question(index: number): Request {
  const number = 2 + Math.floor(index / QUESTIONS.length);
  const [words, sql] = QUESTIONS[index % QUESTIONS.length]!.map((text) => text.replace('#', String(number)));
  return { text: `ASK '${words}'`, number, sql };
}

export const newQuestion = () => question(asked++);

const KINDS = {
  'New question': newQuestion,
  'Repeated question': () => question(sent % REPEATED),
  'Unanswerable question': (): Request => ({ text: `ASK 'Will it rain in Paris in ${sent} days'`, number: sent }),
  'Plain SQL': (role: Role): Request => {
    const select = (email: string) => `SELECT ${sent}, ${email} FROM customers WHERE id = ${1 + (sent % 900)}`;
    const masked = "'***@' || split_part(email, '@', 2)";
    return { text: select('email'), number: sent, sql: select(role === 'support' ? masked : 'email') };
  },
};
type Kind = keyof typeof KINDS;

const ROUND: readonly Kind[] = [
  'New question',
  'Unanswerable question',
  ...Array<Kind>(9).fill('Repeated question'),
  ...Array<Kind>(9).fill('Plain SQL'),
];

const rowsOf = async (client: pg.Client | pg.Pool, text: string) =>
  (await client.query({ text, rowMode: 'array' })).rows;

/** Clients that send without pause. Each reply is compared with what Postgres gives on the direct connection. */
export class Traffic {
  readonly replies = new Map(Object.keys(KINDS).map((kind) => [kind, new Map<Verdict, number>()]));

  constructor(
    private readonly clients: readonly pg.Client[],
    private readonly direct: pg.Pool,
  ) {}

  get isSound(): boolean {
    return [...this.replies.values()].every((counts) => !counts.has('wrong') && !counts.has('lost'));
  }

  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = new AbortController();
    const running = this.clients.map((client, index) => this.keepSending(client, index, done.signal));
    return work().finally(() => {
      done.abort();
      return Promise.all(running);
    });
  }

  private async keepSending(client: pg.Client, start: number, done: AbortSignal): Promise<void> {
    for (let turn = start; !done.aborted; turn++) {
      sent++;
      const kind = ROUND[turn % ROUND.length]!;
      const request = KINDS[kind](client.user as Role);
      const verdict = await this.judge(client, request);
      const counts = this.replies.get(kind)!;
      counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
      if (verdict === 'wrong' || verdict === 'lost') console.error(`${verdict} reply to ${request.text}`);
      if (verdict === 'lost') return;
    }
  }

  private async judge(client: pg.Client, { text, number, sql }: Request): Promise<Verdict> {
    let written = '';
    client.removeAllListeners('notice').once('notice', ({ message = '' }) => (written = message));
    let rows: unknown[][];
    try {
      rows = await rowsOf(client, text);
    } catch (error) {
      const { code = '', severity, message } = error as pg.DatabaseError;
      if (text.startsWith('ASK') && ['QA001', 'QA002'].includes(code)) return sql ? 'refused' : 'right';
      console.error(message);
      return severity === 'ERROR' ? 'wrong' : 'lost';
    }
    const matches = async (query: string) => isDeepStrictEqual(rows, await rowsOf(this.direct, query));
    if (sql && (await matches(sql))) return 'right';
    return new RegExp(`\\b${number}\\b`).test(written) && (await matches(written)) ? 'misread' : 'wrong';
  }
}
