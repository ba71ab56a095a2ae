import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

export type { Logger };

/** The operator's log: a JSON line per event on stderr. ASKGATE_LOG sets its level. */
export const log: Logger = pino(
  {
    level: process.env.ASKGATE_LOG || 'info',
    base: null,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  destination({ fd: process.stderr.fd, sync: true }),
);
