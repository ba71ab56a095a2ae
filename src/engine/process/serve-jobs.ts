import type { OnProgress } from '../model/progress.js';
import { failureOf, type Jobs, type ToChild, type ToParent } from './messages.js';

type Handlers<J extends Jobs> = {
  [Name in keyof J]: (
    request: Parameters<J[Name]>[0],
    signal: AbortSignal,
    report: OnProgress,
  ) => Promise<ReturnType<J[Name]>>;
};

/** The child's side of a Child. Jobs run side by side, taking turns at each pass of the model. */
export function serveJobs<J extends Jobs>(handlers: Handlers<J>): void {
  const running = new Map<number, AbortController>();
  // A send fails only when the parent is gone, and then this process is about to exit.
  const send = (message: ToParent) => process.send!(message, undefined, undefined, () => {});

  process.on('message', async (message: ToChild) => {
    const { id } = message;
    if ('abort' in message) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const report: OnProgress = (progress) => send({ id, progress });
      send({ id, result: await handlers[message.job]!(message.request as never, controller.signal, report) });
    } catch (error) {
      send({ id, failure: failureOf(error) });
    } finally {
      running.delete(id);
    }
  });
  process.on('disconnect', () => process.exit());
  // Ctrl-C reaches the whole process group, and the parent may want to finish its work first.
  process.on('SIGINT', () => {});
}
