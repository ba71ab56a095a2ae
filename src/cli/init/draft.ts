import { stringify } from 'yaml';
import { formatAddress, isLocal, type Upstream } from '../../config/address.js';
import { qualifiedName } from '../../policy/pattern.js';
import { quoteName } from '../../sql/print.js';
import type { CodeColumn, TableFindings } from './survey.js';

/** A commented askgate.yaml. A line that needs the DBA's knowledge is commented out, and is valid without its `# `. */
export function draftConfig(upstream: Upstream, findings: readonly TableFindings[]): string {
  const header = ['# Drafted by `askgate init`. Read it through, then run `askgate check URL`.'];
  const sections = [header, connectionLines(upstream), tableSection(findings), roleSection(findings), CLOSING];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

const CLOSING = [
  '# Your own words, each with the SQL that it means.',
  '# glossary:',
  '#   revenue: sum(public.orders.total)',
  '',
  '# A JSON line per question, which `askgate review` reads.',
  '# audit:',
  '#   file: audit.jsonl',
];

function connectionLines({ address, sslmode, sslrootcert }: Upstream): string[] {
  const server = formatAddress(address);
  const query = new URLSearchParams({ sslmode, ...(sslrootcert && { sslrootcert }) });
  const upstream = sslmode === 'prefer' || 'path' in address ? server : `postgres://${server}?${query}`;
  const lines = [`upstream: ${scalar(upstream)}`, 'listen: 127.0.0.1:6543'];
  if (isLocal(address)) return lines;
  return [
    ...lines,
    '# A managed database needs these two, as askgate cannot share its certificate.',
    '# tls: { cert: askgate.crt, key: askgate.key }',
    '# auth: password',
  ];
}

function tableSection(findings: readonly TableFindings[]): string[] {
  return [
    '# What the catalog does not say. It affects only ASK.',
    '#   filter: a condition that every answer applies. These leave out rows that look soft-deleted.',
    '#   joins: columns that refer to another table by their name alone. Check each.',
    '#   values: integers that stand for words. Fill in the labels, or questions that use the words are refused.',
    'tables:',
    ...indent(findings.flatMap(tableLines)),
  ];
}

function tableLines({ relation, framework, filter, joins, codes }: TableFindings): string[] {
  const name = `${scalar(qualifiedName(relation))}:`;
  if (framework) return [`${name} { skip: true } # kept by ${framework}`];

  const joinLines = joins.map(
    ({ column, to, toColumn }) => `${scalar(column)}: ${scalar(quoteName(to.schema, to.name, toColumn))}`,
  );
  const settled = [...(filter ? [`filter: ${scalar(filter)}`] : []), ...block('joins:', joinLines)];
  const labels = block('values:', codes.map(labelLine));
  return settled.length > 0 ? block(name, [...settled, ...commented(labels)]) : commented(block(name, labels));
}

function labelLine({ name, values }: CodeColumn): string {
  const pairs = (values.length > 0 ? values : ['0', '1']).map((value) => `${value}: LABEL`);
  return `${scalar(name)}: { ${pairs.join(', ')} }`;
}

function roleSection(findings: readonly TableFindings[]): string[] {
  const hidden = findings.flatMap(({ relation, secrets }) =>
    secrets.map((column) => `- ${scalar(quoteName(relation.schema, relation.name, column))}`),
  );
  const introduction =
    hidden.length > 0
      ? '# These columns look like secrets. They stay visible until you name a role here and uncomment the block.'
      : '# What a role may not see, beyond what Postgres withholds.';
  const rules = block('hide:', hidden.length > 0 ? hidden : ['- SCHEMA.TABLE.COLUMN']);
  return [
    introduction,
    "# A role with rules can only read through askgate, so do not name an application's own role.",
    ...commented(block('roles:', block('ROLE:', rules))),
  ];
}

function block(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...indent(lines)] : [];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function commented(lines: readonly string[]): string[] {
  return lines.map((line) => `# ${line}`);
}

/** Always one line, since a name with a line break in it must not escape from a comment. */
function scalar(text: string): string {
  return /\p{Cc}/u.test(text) ? JSON.stringify(text) : stringify(text, { lineWidth: 0 }).trimEnd();
}
