import { serveJobs } from '../../engine/process/serve-jobs.js';
import type { GgufJobs } from './gguf-model.js';
import { Llama } from './llama.js';

// The parent sends no other job until `load` has succeeded.
let llama: Llama;

serveJobs<GgufJobs>({
  async load(settings, _signal, report) {
    llama = await Llama.load(settings, report);
  },
  reply: (request, signal) => llama.reply(request, signal),
});
