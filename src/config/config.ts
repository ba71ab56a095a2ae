import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { parseAddress, parseUpstream } from './address.js';
import { parseDuration } from './duration.js';
import { checkGeneratorKeys, parseServerUrl } from './generator.js';
import { ConfigError, problemsOf } from './problems.js';

export const PROXY_PORT = 6543;
const METRICS_PORT = 9643;

const text = z.string().trim().min(1, 'must not be empty');
const scalar = z
  .union([text, z.number(), z.boolean()], {
    error: ({ input }) =>
      input == null
        ? 'has no value; put quotes around "NULL" if that is meant'
        : 'expected text, in quotes if it has a colon or brackets',
  })
  .transform(String);
const probability = z.number().min(0).max(1);
const names = z.array(text);

function parsedBy<Parsed>(parse: (text: string) => Parsed) {
  return scalar.transform((value, context) => {
    try {
      return parse(value);
    } catch (error) {
      context.issues.push({ code: 'custom', message: (error as Error).message, input: value });
      return z.NEVER;
    }
  });
}

function oneOf<const Values extends readonly [string, ...string[]]>(...values: Values) {
  return z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(values));
}

/** A block that may be left out, or have every line under it commented out. */
function block<Schema extends z.ZodType>(schema: Schema, empty: object = {}) {
  return z.preprocess((value) => value ?? empty, schema).prefault(empty);
}

const tableNotes = z.strictObject({
  skip: z.boolean().default(false).describe('Leave the table out of ASK.'),
  synonyms: names.default([]).describe('Other words for the table.'),
  filter: text.optional().describe('A condition that every answer applies, such as deleted_at IS NULL.'),
  values: z.record(z.string(), z.record(z.string(), scalar)).default({}).describe('Column: stored value: label.'),
  joins: z.record(z.string(), text).default({}).describe('Column: the SCHEMA.TABLE.COLUMN it refers to.'),
});

const limits = z.strictObject({
  cost: z.number().positive().optional().describe("The highest cost that a query's plan may have."),
  rows: z.int().positive().optional().describe('The most rows that a query may return.'),
  timeout: parsedBy(parseDuration).optional().describe('How long a query may run, such as 30s.'),
  questions_per_minute: z.int().positive().optional(),
});

const roleRules = z.strictObject({
  database: text.optional().describe('The one database where these rules hold. Default: every database.'),
  show: names.optional().describe('The only tables and columns that the role sees. Default: all that Postgres grants.'),
  hide: names.default([]).describe('Tables and columns that the role does not see.'),
  mask: z.record(z.string(), scalar).default({}).describe('SCHEMA.TABLE.COLUMN: the SQL expression read in its place.'),
  rows: z.record(z.string(), scalar).default({}).describe('SCHEMA.TABLE: the SQL condition that its rows must meet.'),
  trust_views: names.default([]).describe('Views that stay usable although they read restricted tables.'),
  limits: limits.default({}),
  verified_only: z.boolean().default(false).describe('Answer only the questions under verified.'),
  sql: oneOf('guarded', 'passthrough', 'deny')
    .optional()
    .describe('Plain SQL. Default: guarded if the role has rules.'),
});

const gate = z.strictObject({
  probe: text.optional().describe("A probe's folder. Default: the one shipped for the model."),
  threshold: probability.optional().describe("Default: the probe's calibrated value. 0 passes everything."),
});

const answers = z.strictObject({
  min_confidence: probability.optional().describe("Default: the generator's own. 0 runs the best valid query."),
});

const generator = z
  .strictObject({
    gguf: text.optional().describe('A GGUF file, or hf:OWNER/REPO:QUANT. It needs the package node-llama-cpp.'),
    url: parsedBy(parseServerUrl).optional().describe('An OpenAI-compatible server, such as http://gpu-box:8000/v1.'),
    model: text.optional().describe("The server's name for the model."),
    api_key_env: text.optional().describe("The environment variable that holds the server's key."),
    send_values: z.boolean().optional().describe('Let stored values go to the server. Default: false.'),
    timeout: parsedBy(parseDuration).prefault('2min').describe("How long one question's SQL may take to write."),
    max_tokens: z.int().positive().default(4096).describe('The most tokens in a reply, reasoning included.'),
  })
  .superRefine(checkGeneratorKeys);

const audit = z.strictObject({
  file: text.optional().describe('Where to append a JSON line per question or denial. "-" is standard output.'),
  redact: z.boolean().default(false).describe('Leave questions and literals out of the log.'),
});

const metrics = z.strictObject({
  listen: parsedBy((value) => parseAddress(value, METRICS_PORT))
    .optional()
    .describe('HOST:PORT for Prometheus metrics and the health check. Default: off.'),
});

export const configSchema = z.strictObject({
  listen: parsedBy((value) => parseAddress(value, PROXY_PORT))
    .prefault(`127.0.0.1:${PROXY_PORT}`)
    .describe('Where clients connect: HOST:PORT or the folder of a Unix socket.'),
  upstream: parsedBy(parseUpstream)
    .prefault('127.0.0.1:5432')
    .describe('Postgres: HOST:PORT, the folder of a Unix socket, or a postgres:// URL with sslmode and sslrootcert.'),
  tls: z.strictObject({ cert: text, key: text }).optional().describe('PEM files for TLS towards clients.'),
  auth: oneOf('relay', 'password').default('relay').describe('Relay the login, or take the password inside TLS.'),
  model: text.optional().describe('A hub name or a folder. Default: the built-in model.'),
  gate: block(gate),
  answers: block(answers),
  generator: block(generator).describe('What writes the SQL: gguf or url. Default: the model itself.'),
  tables: block(z.record(z.string(), tableNotes)).describe('What the catalog does not say. It affects only ASK.'),
  glossary: block(z.record(z.string(), text)).describe('Term: the SQL expression that it means.'),
  verified: block(z.array(z.strictObject({ question: text, sql: text })), []).describe('Questions with approved SQL.'),
  unlisted_roles: oneOf('allow', 'deny').default('allow').describe('Whether a role with no entry may connect.'),
  roles: block(z.record(z.string(), block(roleRules))).describe('Rules for a role and its members.'),
  audit: block(audit),
  metrics: block(metrics),
});

/** askgate.yaml under its own key names, with defaults filled in, addresses parsed and durations in milliseconds. */
export type Config = z.output<typeof configSchema>;
export type RoleRules = z.output<typeof roleRules>;
export type TableNotes = z.output<typeof tableNotes>;

/** Throws a ConfigError that lists every problem. `parseConfig({})` is the default config. */
export function parseConfig(input: unknown): Config {
  const result = configSchema.safeParse(input, { reportInput: true });
  if (!result.success) throw new ConfigError(problemsOf(result.error, configJsonSchema()));
  return result.data;
}

export function hasSameRoleRules(one: Config, other: Config): boolean {
  return one.unlisted_roles === other.unlisted_roles && isDeepStrictEqual(one.roles, other.roles);
}

/** What schemas/askgate.schema.json holds, for editors. */
export function configJsonSchema(): z.core.JSONSchema.JSONSchema {
  return { title: 'askgate.yaml', ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }) };
}
