// A text or a name must mean to the server what it means to askgate.
import { isAscii } from 'node:buffer';
import { readTextRow } from '../../wire/backend.js';
import { nameNotUtf8, reservedName } from '../errors.js';
import { HIDDEN, OWN_NAME, sendOwn } from '../relay/own-statements.js';
import type { ServerLink } from '../relay/server-link.js';
import { assertReadable, encodingOf } from './source.js';

/** Throws unless the server would read a text in UTF-8 if it were sent now. */
export async function assertServerReads(link: ServerLink, text: string): Promise<void> {
  const bytes = Buffer.from(text);
  if (!isAscii(bytes)) assertReadable(text, encodingOf(bytes, await currentSettings(link)));
}

/** Throws for the name of a statement or portal that could stand for another one on the server. */
export async function assertTrackable(link: ServerLink, name: string): Promise<void> {
  assertNotOwn(name);
  if (isAscii(Buffer.from(name))) return;
  if (name.includes('\ufffd') || link.settings.get('server_encoding') !== 'UTF8') throw nameNotUtf8();
  await assertServerReads(link, name);
}

/** After an error the server still holds askgate's last statement, which may be the EXPLAIN of a rewritten query. */
export function assertNotOwn(name: string | undefined): void {
  if (name === OWN_NAME) throw reservedName(name);
}

/** The server reports a change of encoding only at the end of the batch. */
async function currentSettings(link: ServerLink): Promise<ReadonlyMap<string, string>> {
  const { hasOpenBatch, status } = link.transaction;
  const settings = new Map(link.settings);
  if (!hasOpenBatch || status === 'failed') return settings;
  const takeRow = (body: Buffer) => settings.set('client_encoding', readTextRow(body).join());
  sendOwn(link, ['SHOW client_encoding'], { ...HIDDEN, takeRow });
  await link.settle();
  return settings;
}
