import assert from 'node:assert/strict';
import { it } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { FairQueue } from '../../src/engine/process/fair-queue.js';

it('takes turns between owners', async () => {
  const queue = new FairQueue();
  const order: string[] = [];
  const jobs = ['a1', 'a2', 'a3', 'b1', 'b2', 'c1'];
  await Promise.all(jobs.map((job) => queue.run(async () => order.push(job), { owner: job[0] })));
  assert.deepEqual(order, ['a1', 'b1', 'c1', 'a2', 'b2', 'a3']);
});

it('never starts a job that was aborted while it waited, and frees its place', async () => {
  const queue = new FairQueue();
  const controller = new AbortController();
  let started = false;
  const first = queue.run(() => setImmediate());
  const second = queue.run(async () => (started = true), { signal: controller.signal });
  assert.equal(queue.waiting, 1);
  controller.abort(new Error('cancelled'));
  assert.equal(queue.waiting, 0);
  await assert.rejects(second, /cancelled/);
  await first;
  await queue.run(() => setImmediate());
  assert.equal(started, false);
});

it('rejects a running job at once, and starts the next only when it has stopped', async () => {
  const queue = new FairQueue();
  const controller = new AbortController();
  let stop = () => {};
  const running = queue.run(() => new Promise<void>((resolve) => (stop = resolve)), { signal: controller.signal });
  const next = queue.run(async () => 'done');
  controller.abort(new Error('cancelled'));
  await assert.rejects(running, /cancelled/);
  assert.equal(queue.waiting, 1);
  stop();
  assert.equal(await next, 'done');
});

it('goes on after a job fails', async () => {
  const queue = new FairQueue();
  await assert.rejects(
    queue.run(() => Promise.reject(new Error('failed'))),
    /failed/,
  );
  assert.equal(await queue.run(async () => 'done'), 'done');
});
