import type pg from 'pg';
import type { Asker } from '../../ask/asker.js';
import { createAsker } from '../../ask/pipeline.js';
import { loadConfig } from '../../config/load.js';
import { pgSession } from '../../db/pg-session.js';
import { createAccessSource } from '../../policy/access-source.js';
import { withClient } from '../connect.js';
import { savedHistory } from '../prompt/history.js';
import { type Ending, runPrompt } from '../prompt/prompt.js';
import { runDirectly } from '../prompt/run-directly.js';
import { startModels } from '../start-model.js';
import { paint, printable } from '../terminal.js';

const EXAMPLES_SHOWN = 3;
const SOME_REFUSED = 3;

export async function tryQuestions(url: string, options: { config?: string }): Promise<void> {
  const { config } = loadConfig(options.config);
  const endings = await withClient(url, async (client) => {
    const { engine, generator, close } = await startModels(config);
    try {
      const access = createAccessSource(() => config);
      return await converse(createAsker({ config: () => config, engine, generator, access }), client);
    } finally {
      await close();
    }
  });
  if (process.stdin.isTTY) return;
  if (endings.includes('refused')) process.exitCode = SOME_REFUSED;
  if (endings.includes('failed')) process.exitCode = 1;
}

async function converse(asker: Asker, client: pg.Client): Promise<Ending[]> {
  const caller = { session: pgSession(client) };
  if (process.stdin.isTTY) {
    console.log('Type a question. Every query is read-only. Ctrl-D quits.');
    const examples = (await asker.examples(caller)).slice(0, EXAMPLES_SHOWN);
    const lines = examples.map((example) => `  ${paint('bold', printable(example))}`);
    console.log(examples.length > 0 ? `To start with:\n${lines.join('\n')}\n` : '');
  }
  return runPrompt({
    label: () => client.database ?? '',
    run: (statement) => runDirectly(statement, asker, client, caller),
    history: savedHistory(),
  });
}
