import { createInterface } from 'node:readline';
import { isRefusal } from '../../ask/errors.js';
import { SessionAborted } from '../../db/pg-error.js';
import { quoteLiteral } from '../../sql/print.js';
import { paint, printable } from '../terminal.js';
import { formatFailure, formatReply, type Reply } from './reply.js';

export interface Conversation {
  /** What the prompt shows, such as the role's name. */
  label(): string;
  /** Runs a statement such as ASK '…'. */
  run(statement: string): Promise<Reply>;
  /** Backslash commands beside \q, each given the rest of its line. */
  readonly commands?: Readonly<Record<string, (argument: string) => void>>;
  readonly history?: { readonly lines: string[]; save(lines: readonly string[]): void };
}

export type Ending = 'answered' | 'refused' | 'failed';

/** What a hint or the manual has people type. "select the best customers" is a question, for want of its semicolon. */
const STATEMENT = /^(?:(?:explain\s*(?:\(\s*\w+\s*\))?\s*)?ask\s*(?:e?'|\$)|select\b.*(?:;$|\bask\w*\())/i;
const QUIT = /^(\\q|quit|exit);?$/i;
const HISTORY_SIZE = 500;

/** Answers a line at a time, from a terminal or a pipe, until the input ends. Gives how each line ended. */
export async function runPrompt(conversation: Conversation): Promise<Ending[]> {
  const { stdin, stdout } = process;
  const { history } = conversation;
  const lines = createInterface({
    input: stdin,
    output: stdin.isTTY ? stdout : undefined,
    history: history?.lines,
    historySize: HISTORY_SIZE,
    removeHistoryDuplicates: true,
  });
  // The terminal is raw here, so Ctrl-C comes as a key and not as the signal.
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  lines.on('history', (entries) => history?.save(entries));
  let isOpen = stdin.isTTY;
  lines.on('close', () => (isOpen = false));
  const prompt = () => {
    lines.setPrompt(promptText(conversation));
    if (isOpen) lines.prompt();
  };

  const endings: Ending[] = [];
  try {
    prompt();
    for await (const typed of lines) {
      const line = typed.trim();
      if (QUIT.test(line)) break;
      if (line.startsWith('\\')) runCommand(conversation, line);
      else if (line !== '') endings.push(await respond(conversation, line, { echo: !stdin.isTTY }));
      prompt();
    }
  } finally {
    lines.close();
  }
  return endings;
}

/** Prints the answer to a question or a statement, or why there is none. Throws only if the session is lost. */
export async function respond(conversation: Conversation, line: string, { echo }: { echo: boolean }): Promise<Ending> {
  if (echo) console.log(promptText(conversation) + paint('bold', printable(line)));
  try {
    const reply = await conversation.run(STATEMENT.test(line) ? line : `ASK ${quoteLiteral(line)}`);
    console.log(`${formatReply(reply)}\n`);
    return 'answered';
  } catch (error) {
    if (error instanceof SessionAborted) throw error;
    console.log(`${formatFailure(error as Error)}\n`);
    return isRefusal(error) ? 'refused' : 'failed';
  }
}

function promptText(conversation: Conversation): string {
  return paint('green', `${printable(conversation.label())}> `);
}

function runCommand({ commands = {} }: Conversation, line: string): void {
  const [name, ...words] = line.slice(1).split(/\s+/);
  const command = Object.entries(commands).find(([known]) => known === name)?.[1];
  const known = [...Object.keys(commands), 'q'].map((other) => `\\${other}`);
  if (command) command(words.join(' '));
  else console.log(`Type a question, or ${known.join(' or ')}.`);
}
