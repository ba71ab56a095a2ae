import { BodyReader } from '../../wire/body-reader.js';
import { readParse, readTarget, UNNAMED } from '../../wire/frontend.js';
import { Frontend, type Message, ProtocolViolation } from '../../wire/message.js';
import { functionCallDenied, severalStatements } from '../errors.js';
import type { Watcher } from '../relay/ledger.js';
import { bind } from './bind.js';
import { concernsAskgate } from './concerns.js';
import type { Context } from './context.js';
import { execute } from './execute.js';
import { prepare, shapeIn } from './prepare.js';
import { reportDenial } from './restrict.js';
import { type Ending, runScript } from './script.js';
import { NO_SOURCE, readSources } from './source.js';

/** Takes a message over. It may throw what the client should get as the message's error. */
export type Handler = (context: Context, message: Message, endsBatch: boolean) => Promise<Ending | void>;

const KNOWN_TYPES = new Set<number>(Object.values(Frontend).filter((type) => type !== Frontend.Password));

/** Whether `route` needs a message's body. An ordinary session shows it only the texts of statements. */
export function needsBody({ policy, statements, portals }: Context, type: number): boolean {
  if (!KNOWN_TYPES.has(type)) throw new ProtocolViolation(`invalid frontend message type ${type}`);
  if (type === Frontend.Query || type === Frontend.Parse) return true;
  return type !== Frontend.CopyData && (!policy.isOpen || !statements.isEmpty || !portals.isEmpty);
}

/** A handler to take the message over, or else it passes, perhaps watched. `body` may be only its beginning. */
export function route(context: Context, { type, body }: Message): Handler | Watcher | undefined {
  const { policy, statements, portals, link } = context;
  const reader = new BodyReader(body);
  switch (type) {
    case Frontend.Query: {
      const isHandled = !policy.isOpen || link.transaction.isBorrowed || concernsAskgate(context, textIn(body), false);
      return isHandled ? handleQuery : forgetting(statements, UNNAMED);
    }
    case Frontend.Parse: {
      const name = reader.cstring();
      const isHandled = !policy.isOpen || concernsAskgate(context, textIn(reader.rest()), true);
      return isHandled ? handleParse : forgetting(statements, name);
    }
    case Frontend.Bind: {
      const [portal, statement] = [reader.cstring(), reader.cstring()];
      return !policy.isOpen || statements.mayHave(statement) ? handleBind : forgetting(portals, portal);
    }
    case Frontend.Execute:
      return !policy.isOpen || portals.mayHave(reader.cstring()) ? handleExecute : undefined;
    case Frontend.Describe:
      return watchDescribe(context, body);
    case Frontend.Close: {
      const { kind, name } = readTarget(body);
      return forgetting(kind === 'statement' ? statements : portals, name);
    }
    case Frontend.FunctionCall:
      return policy.isOpen ? undefined : denyFunctionCall;
    default:
      return undefined;
  }
}

const handleQuery: Handler = (context, { body }) => {
  const sources = readSources(new BodyReader(body).terminated(), context.link.settings);
  return runScript(context, sources.length > 0 ? sources : [NO_SOURCE]);
};

const handleParse: Handler = async (context, { body }, endsBatch) => {
  const { name, sql, types } = readParse(body);
  const [source = NO_SOURCE, ...others] = readSources(sql, context.link.settings);
  if (others.length > 0) throw severalStatements();
  await prepare(context, { name, source, types }, { isInScript: false, endsBatch });
};

const handleBind: Handler = (context, message, endsBatch) => bind(context, message, { isInScript: false, endsBatch });

const handleExecute: Handler = (context, message, endsBatch) =>
  execute(context, message, { isInScript: false, endsBatch });

const denyFunctionCall: Handler = (context) => {
  const error = functionCallDenied();
  reportDenial(context, NO_SOURCE, error);
  return Promise.reject(error);
};

function textIn(bytes: Buffer): Buffer {
  const end = bytes.indexOf(0);
  return end < 0 ? bytes : bytes.subarray(0, end);
}

function forgetting(tracked: Context['statements' | 'portals'], name: string): Watcher | undefined {
  return !tracked.isEmpty && tracked.mayHave(name) ? { done: tracked.stage(name) } : undefined;
}

/** Notes which columns the client has been told. */
function watchDescribe({ statements, portals }: Context, body: Buffer): Watcher | undefined {
  const { kind, name } = readTarget(body);
  const portal = kind === 'portal' ? portals.get(name) : undefined;
  const prepared = kind === 'portal' ? portal?.origin.prepared : statements.get(name);
  if (portal) portal.isDescribed = true;
  if (!prepared) return undefined;
  return {
    reply(reply) {
      prepared.toldShape = shapeIn(reply) ?? prepared.toldShape;
      return [reply];
    },
  };
}
