#!/usr/bin/env node
import { program } from './program.js';

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  const { formatError, paint } = await import('./terminal.js');
  console.error(formatError(paint('red', 'askgate:', process.stderr), error as Error));
  if (process.env.ASKGATE_LOG === 'debug') console.error(error);
  process.exitCode = 1;
}
