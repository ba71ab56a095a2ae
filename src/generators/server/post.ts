import http from 'node:http';
import https from 'node:https';
import { reasonOf } from '../../engine/model/files.js';
import { GeneratorError } from '../generator.js';

export interface HttpReply {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  /** Undefined if it is not JSON. */
  readonly body: unknown;
}

const MAX_REPLY_MEGABYTES = 32;

async function readJson(response: http.IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_MEGABYTES * 2 ** 20) {
      throw new GeneratorError('rejected', `the generator's reply is over ${MAX_REPLY_MEGABYTES} MB`);
    }
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}

/** Not `fetch`, which gives up on a reply after five minutes whatever the time-out. It follows no redirect. */
export async function postJson(url: URL, body: object, key?: string, signal?: AbortSignal): Promise<HttpReply> {
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const { request } = url.protocol === 'https:' ? https : http;
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      request(url, { method: 'POST', headers, signal }, resolve).on('error', reject).end(JSON.stringify(body));
    });
    return { status: response.statusCode!, headers: response.headers, body: await readJson(response) };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof GeneratorError) throw error;
    throw new GeneratorError('unreachable', `could not get a reply from the generator's server: ${reasonOf(error)}`);
  }
}
