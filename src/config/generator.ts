import type { z } from 'zod';

export const HUB_GGUF_PREFIX = 'hf:';

const SERVER_KEYS = ['model', 'api_key_env', 'send_values'] as const;

/** No message quotes the URL, as it may hold a secret. */
export function parseServerUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error('expected an http:// or https:// URL, such as http://gpu-box:8000/v1');
  }
  if (url.username || url.password) throw new Error('must not hold a user or password; use api_key_env for a key');
  return url.href;
}

/** A generator is a GGUF or a server, and a key that would be ignored is an error. */
export function checkGeneratorKeys(settings: Record<string, unknown>, context: z.RefinementCtx): void {
  const forbid = (key: string, message: string) => {
    if (settings[key] !== undefined) context.addIssue({ code: 'custom', path: [key], message });
  };
  if (settings.url !== undefined) return forbid('gguf', 'cannot be set together with url');
  for (const key of SERVER_KEYS) forbid(key, 'applies only to a server; set url too');
}
