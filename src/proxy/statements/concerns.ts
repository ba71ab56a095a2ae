// Which texts of an unrestricted session askgate has to handle. The patterns spare ordinary SQL the lexer.
import type { Command } from '../../sql/ask-command.js';
import { findAskSites, mayHoldAsk } from '../../sql/ask-finder.js';
import type { Context } from './context.js';
import { readSources } from './source.js';

/** A statement begins a text, or follows a semicolon or a comment. */
const startsWith = (words: string) => new RegExp(String.raw`(?:^|[;\n\r]|\*/)[ \t\f\v]*(?:${words})\b`, 'i');

const FETCHES = startsWith('fetch|move');
const USES_NAMES = startsWith('fetch|move|declare|close|prepare|execute|deallocate|discard');
const SETS = startsWith('set|reset|discard');
const ROLE = /(?:role|authorization|discard)\b/i;

/** `isPrepared` is for a Parse, whose statement may run at any later time. */
export function concernsAskgate(context: Context, sql: Buffer, isPrepared: boolean): boolean {
  const { statements, portals, policy, link } = context;
  const text = sql.toString('latin1');
  const isTracking = !statements.isEmpty || !portals.isEmpty;
  const mayConcern =
    mayHoldAsk(text) ||
    (isPrepared && FETCHES.test(text)) ||
    (isTracking && USES_NAMES.test(text)) ||
    (policy.hasRules && SETS.test(text) && ROLE.test(text));
  if (!mayConcern) return false;
  return readSources(sql, link.settings).some(
    (source) => findAskSites(source).length > 0 || isFollowed(context, source.command, isPrepared),
  );
}

function isFollowed({ statements, portals, policy }: Context, command: Command, isPrepared: boolean): boolean {
  switch (command.kind) {
    case 'fetch':
      return isPrepared || portals.mayHave(command.name);
    case 'declare':
    case 'close':
      return command.name === undefined ? !portals.isEmpty : portals.mayHave(command.name);
    case 'prepare':
    case 'execute':
    case 'deallocate':
      return command.name === undefined ? !statements.isEmpty : statements.mayHave(command.name);
    case 'discard':
      return policy.hasRules || !statements.isEmpty || !portals.isEmpty;
    case 'role':
      return policy.hasRules;
    default:
      return false;
  }
}
