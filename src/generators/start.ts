import type { Config } from '../config/config.js';
import type { OnProgress } from '../engine/model/progress.js';
import { ChatGenerator } from './chat/chat-generator.js';
import type { Generator } from './generator.js';
import { GgufModel } from './gguf/gguf-model.js';
import { ServerModel } from './server/server-model.js';

export interface RunningGenerator {
  /** Absent if the settings name none, which leaves the writing to the gate's model. */
  readonly generator?: Generator;
  close?(): Promise<void>;
}

/** A GGUF is loaded now. A server is first contacted for a question, so that the proxy starts without it. */
export async function startGenerator(
  settings: Config['generator'],
  onProgress?: OnProgress,
): Promise<RunningGenerator> {
  const { gguf, url, max_tokens: maxTokens, timeout: timeoutMs } = settings;
  if (url !== undefined) {
    const server = new ServerModel({ url, model: settings.model, keyVariable: settings.api_key_env, timeoutMs });
    return {
      generator: new ChatGenerator(server, { showsValues: settings.send_values ?? false, maxTokens, timeoutMs }),
    };
  }
  if (gguf === undefined) return {};
  const model = await GgufModel.start({ source: gguf, maxTokens }, onProgress);
  return {
    generator: new ChatGenerator(model, { showsValues: true, maxTokens, timeoutMs }),
    close: () => model.close(),
  };
}
