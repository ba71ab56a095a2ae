// Loaded into `askgate serve` by --import, to report what cannot be seen from outside. It changes no behaviour.
import { subscribe } from 'node:diagnostics_channel';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import process from 'node:process';

const delays = monitorEventLoopDelay({ resolution: 1 });
delays.enable();
let model;

subscribe('child_process', ({ process: child }) => {
  child.once('spawn', () => watchGenerations((model = child)));
});

function watchGenerations(child) {
  const send = child.send.bind(child);
  let generation;
  child.send = (message, ...rest) => {
    if (message.job === 'generate') {
      generation = message.id;
      process.send({ event: 'generating' });
    }
    return send(message, ...rest);
  };
  child.on('message', ({ id, failure }) => {
    if (id === generation && failure) process.send({ event: 'stopped' });
  });
}

process.on('message', (request) => {
  if (request === 'collect') globalThis.gc();
  const { rss, heapUsed, external } = process.memoryUsage();
  process.send({ event: 'reading', rss, heap: heapUsed + external, stallMs: delays.max / 1e6, modelPid: model.pid });
  delays.reset();
});
process.channel.unref();
