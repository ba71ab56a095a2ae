import { normalised } from '../../ask/verified.js';
import type { Config } from '../../config/config.js';
import { DEFAULT_CONFIG_FILE, loadConfig } from '../../config/load.js';
import { parseSelect } from '../../sql/parse.js';
import { editConfig } from '../edit-config.js';
import { readAuditLog } from '../review/audit-reader.js';
import { type Proposal, type Refusal, Tally } from '../review/tally.js';
import { counted, paint, printable } from '../terminal.js';

interface ReviewOptions {
  readonly config?: string;
  readonly approve?: readonly string[];
  readonly top: number;
}

export async function review(files: readonly string[], options: ReviewOptions): Promise<void> {
  const { config, file } = loadConfig(options.config);
  const tally = new Tally();
  for (const log of files) await addLog(tally, log);
  if (options.approve) approve(chosenProposals(tally, options.approve), config, file ?? DEFAULT_CONFIG_FILE);
  else list(tally, config, options.top);
}

async function addLog(tally: Tally, file: string): Promise<void> {
  const recordsBefore = tally.records;
  let others = 0;
  for await (const line of readAuditLog(file)) {
    if (line) tally.add(line);
    else others++;
  }
  if (others === 0) return;
  if (tally.records === recordsBefore) throw new Error(`"${file}" is not an audit log of askgate`);
  console.error(`${file}: left out ${counted(others, 'line')} with no audit record`);
}

function list(tally: Tally, { verified }: Config, top: number): void {
  const approvedSql = new Map(verified.map(({ question, sql }) => [normalised(question), sql]));
  const refusals = tally.refusals.filter(({ question }) => !approvedSql.has(normalised(question)));
  const proposals = tally.proposals.filter(({ question, sql }) => approvedSql.get(normalised(question)) !== sql.trim());

  printSection('Refused questions', refusals, top, ({ code, reason }) => `${code}: ${reason}`);
  printSection('Proposed corrections', proposals, top, ({ id, sql }) => `[${id}] ${sql}`);
  if (tally.redacted > 0) console.log(`Left out: ${counted(tally.redacted, 'question')} that the log has redacted.`);
  if (proposals.length > 0)
    console.log('To approve a correction, run this again with --approve and the id in brackets.');
}

function printSection<Item extends Refusal | Proposal>(
  title: string,
  items: Item[],
  top: number,
  detail: (item: Item) => string,
): void {
  console.log(paint('bold', `${title}: ${items.length > top ? `${top} of ` : ''}${items.length}`));
  for (const item of items.slice(0, top)) {
    const lines = [item.question, detail(item), `asked by ${[...item.askers].join(', ')}`];
    // Each is kept to one line, so that no text of an asker's can pose as another entry.
    const [question, ...details] = lines.map((line) => printable(line).replaceAll('\n', '\\n'));
    console.log([`${String(item.count).padStart(5)}x ${question}`, ...details].join('\n       '));
  }
  console.log();
}

function chosenProposals({ proposals }: Tally, ids: readonly string[]): Proposal[] {
  const chosen = [...new Set(ids)].map((id) => {
    const [proposal, ...others] = proposals.filter((candidate) => candidate.id === id);
    if (!proposal) throw new Error(`no proposal in the log has the id "${id}"`);
    if (others.length > 0)
      throw new Error(`several proposals have the id "${id}"; add the right one to the config yourself`);
    parseSelect(proposal.sql);
    return proposal;
  });
  if (new Set(chosen.map(({ question }) => normalised(question))).size < chosen.length) {
    throw new Error('two of these proposals answer the same question; approve one of them');
  }
  return chosen;
}

function approve(proposals: readonly Proposal[], { verified }: Config, file: string): void {
  const positions = new Map(verified.map(({ question }, position) => [normalised(question), position]));
  let end = verified.length;
  const changes = proposals.map(({ question, sql }) => {
    const position = positions.get(normalised(question));
    if (position === undefined) return { path: ['verified', end++], value: { question, sql } };
    return { path: ['verified', position, 'sql'], value: sql };
  });
  editConfig(file, changes);
  for (const { question } of proposals) {
    const change = positions.has(normalised(question)) ? 'Replaced the SQL of' : 'Added';
    console.log(`${change} "${printable(question)}" in ${file}.`);
  }
}
