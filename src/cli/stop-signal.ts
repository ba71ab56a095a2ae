/** Resolves at the first of the signals. Later ones are ignored, since npm passes on a Ctrl-C that we also get. */
export function stopSignal(signals: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM']): Promise<NodeJS.Signals> {
  return new Promise((resolve) => signals.forEach((signal) => process.on(signal, resolve)));
}
