// Read-only mode can only be undone by leaving a savepoint, and an implicit transaction allows none. So askgate turns
// it into a block, and commits that at the client's Sync, where the implicit one would have ended.
import { SYNC } from '../../wire/frontend.js';
import { HIDDEN, keepSetting, sendOwn, setLocal } from './own-statements.js';
import type { ServerLink } from './server-link.js';

/** Makes sure that savepoints work. The link must have caught up. */
export async function ensureBlock(link: ServerLink, watcher = HIDDEN): Promise<void> {
  const { transaction } = link;
  const { status, isBorrowed } = transaction;
  if (status === 'block' || status === 'failed') return;
  transaction.status = 'block';
  transaction.isBorrowed = true;
  if (status === 'idle') return sendOwn(link, ['BEGIN'], watcher);

  // Only BEGIN's warning tells whether the client has a block open, which must never be committed for it.
  const { save, restore } = keepSetting('client_min_messages');
  transaction.beginWasNeedless = false;
  sendOwn(link, [save, setLocal({ client_min_messages: "'warning'" }), 'BEGIN', restore], watcher);
  await link.settle();
  if (transaction.beginWasNeedless) transaction.isBorrowed = isBorrowed;
}

/** Sends the client's Sync, after ending a borrowed block. */
export async function endBatch(link: ServerLink): Promise<void> {
  const { transaction, ledger } = link;
  if (transaction.isBorrowed) await link.settle();
  if (transaction.isBorrowed && ledger.isSkipping) await syncUnseen(link);
  // COMMIT rolls back a block that has failed.
  if (transaction.isBorrowed) sendOwn(link, ['COMMIT']);
  link.send(SYNC);
}

/** Harmless inside a block, or just after one has ended. */
export async function syncUnseen(link: ServerLink, watcher = HIDDEN): Promise<void> {
  link.send(SYNC, watcher);
  await link.settle();
}
