import type { VariableSetStmt } from '@pgsql/types';
import { textOf } from '../sql/expressions.js';
import { wordSet } from '../sql/functions.js';
import { GuardError } from './guard-error.js';

/** Whatever their value, these cannot widen what a role reads. Rules follow the login role, so `role` is one. */
const FREE = wordSet(`
  application_name bytea_output datestyle intervalstyle timezone extra_float_digits lc_monetary lc_numeric lc_time
  search_path role default_text_search_config escape_string_warning synchronous_commit jit geqo ssl_renegotiation_limit
  statement_timeout lock_timeout transaction_timeout idle_in_transaction_session_timeout idle_session_timeout
  transaction_isolation transaction_read_only transaction_deferrable
  default_transaction_isolation default_transaction_read_only default_transaction_deferrable
`);

const LIMITED = new Map([
  // The server must read a statement's bytes as askgate did. SQL_ASCII, psql's choice in the C locale, converts nothing.
  ['client_encoding', { allowed: /^'?(utf-?8|unicode|sql_ascii)'?$/i, values: 'UTF8' }],
  ['standard_conforming_strings', { allowed: /^(on|true)$/i, values: 'on' }],
  // Lower levels send the client the rewritten statement and its plan.
  ['client_min_messages', { allowed: /^(notice|warning|error)$/i, values: 'notice, warning or error' }],
  ['replication', { allowed: /^(off|false|no|0)$/i, values: 'off' }],
]);

function checkSetting(name: string, value: string): void {
  const limit = LIMITED.get(name.toLowerCase());
  if (FREE.has(name.toLowerCase()) || limit?.allowed.test(value)) return;
  throw new GuardError('setting', `permission denied to set parameter "${name}"`, {
    detail: limit ? `For this role it can only be ${limit.values}.` : 'This role can change only harmless settings.',
  });
}

export function checkSet({ kind, name = '', args = [] }: VariableSetStmt): void {
  if (kind === 'VAR_RESET_ALL') return;
  if (kind === 'VAR_SET_MULTI' && (name === 'TRANSACTION' || name === 'SESSION CHARACTERISTICS')) return;
  const isReset = kind === 'VAR_RESET' || kind === 'VAR_SET_DEFAULT';
  if (isReset && (LIMITED.has(name.toLowerCase()) || name === 'session_authorization')) return;
  checkSetting(name, args.map(textOf).join());
}

/** Custom settings, whose names have a dot, are where applications keep tenants and keys. */
export function checkShow(name: string): void {
  if (name.includes('.')) throw new GuardError('setting', `permission denied to examine "${name}"`);
}

/** Checks a guarded role's startup packet, with the settings inside its `options`. */
export function checkStartupSettings(parameters: ReadonlyMap<string, string>): void {
  for (const [name, value] of parameters) {
    if (name === 'options') checkOptions(value);
    else if (name !== 'user' && name !== 'database' && !name.startsWith('_pq_.')) checkSetting(name, value);
  }
}

/** Splits as pg_split_opts does: at ASCII white space, unless a backslash comes before it. */
function checkOptions(options: string): void {
  const words = (options.match(/(?:\\.|[^\\ \t-\r])+/gs) ?? []).map((word) => word.replace(/\\(.)/gs, '$1'));
  for (let index = 0; index < words.length; index++) {
    const option = words[index] === '-c' ? `-c${words[++index] ?? ''}` : (words[index] ?? '');
    const [, name, value = ''] = /^-[-c]([^=]+)=(.*)$/s.exec(option) ?? [];
    if (name === undefined) throw new GuardError('setting', `permission denied for startup option "${option}"`);
    checkSetting(name.replaceAll('-', '_'), value);
  }
}
