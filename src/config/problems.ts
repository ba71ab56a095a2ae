import type { z } from 'zod';
import { didYouMean } from './nearest.js';

/** The keys and list positions that lead to a setting. */
export type ConfigPath = readonly (string | number)[];

export interface ConfigProblem {
  readonly path: ConfigPath;
  readonly message: string;
  /** Follows the message. It may name hidden things, so it is for the DBA alone. */
  readonly suggestion?: string;
  /** FILE:LINE, when the config came from a file. */
  readonly location?: string;
}

export class ConfigError extends Error {
  override name = 'ConfigError';

  constructor(readonly problems: readonly ConfigProblem[]) {
    super(problems.map(formatProblem).join('\n'));
  }
}

export function formatProblem({ location, path, message, suggestion = '' }: ConfigProblem): string {
  const keys = path.filter((step) => typeof step === 'string').join('.');
  return [location, keys, message + suggestion].filter(Boolean).join(': ');
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

const YAML_WORDS: Readonly<Record<string, string>> = {
  object: 'keys with values',
  record: 'keys with values',
  array: 'a list, such as [a, b]',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** Zod's issues in the words of a YAML file. The JSON Schema supplies the keys to suggest. */
export function problemsOf(error: z.ZodError, schema: JsonSchema): ConfigProblem[] {
  return error.issues.flatMap((issue) => {
    const path = issue.path.filter((step) => typeof step !== 'symbol');
    if (issue.code !== 'unrecognized_keys') return { path, message: describeIssue(issue) };

    const known = Object.keys(schemaAt(schema, path)?.properties ?? {});
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `no such key${didYouMean(key, known) || `; the keys here are ${known.join(', ')}`}`,
    }));
  });
}

function describeIssue(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type': {
      const expected = `expected ${YAML_WORDS[issue.expected] ?? issue.expected}`;
      const isQuoted = typeof issue.input === 'string' && /^([\d.]+|true|false)$/.test(issue.input);
      if (isQuoted && issue.expected !== 'array') return `${expected}, without quotes`;
      return issue.input == null ? `has no value; ${expected}` : expected;
    }
    case 'invalid_value':
      return `expected one of ${issue.values.join(', ')}`;
    case 'too_big':
      return `must be at most ${issue.maximum}`;
    case 'too_small':
      if (issue.origin === 'string') return issue.message;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    default:
      return issue.message;
  }
}

function schemaAt(schema: JsonSchema, [step, ...rest]: ConfigPath): JsonSchema | undefined {
  if (step === undefined) return schema;
  const child = schema.properties?.[step] ?? schema.items ?? schema.additionalProperties;
  return typeof child === 'object' && !Array.isArray(child) ? schemaAt(child, rest) : undefined;
}
