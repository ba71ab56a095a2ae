import { buildModel } from '../model/build.js';
import { setupError } from '../model/files.js';
import type { BuildJobs } from './messages.js';
import { serveJobs } from './serve-jobs.js';

// A process of its own, so that the memory a build takes goes back to the system.
serveJobs<BuildJobs>({
  async build({ folder, name, ...plan }, _signal, report) {
    try {
      await buildModel(folder, { ...plan, onLayer: (done, total) => report({ phase: 'build', name, done, total }) });
    } catch (error) {
      throw setupError(`could not build model "${name}"`, error);
    }
  },
});
