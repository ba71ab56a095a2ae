import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { after } from 'node:test';

export const fenced = (sql) => `\`\`\`sql\n${sql};\n\`\`\``;

/** A chat completion. With `probability`, each word and each run of blanks is a token of that probability. */
export function completion(content, { probability = undefined, finish = 'stop' } = {}) {
  const tokens = content?.match(/\s+|\S+/g)?.map((token) => ({ token, logprob: Math.log(probability) }));
  const logprobs = probability ? { content: tokens } : null;
  return { body: { choices: [{ message: { role: 'assistant', content }, finish_reason: finish, logprobs }] } };
}

export const sure = (sql) => completion(fenced(sql), { probability: 0.9 });

export const failure = (status, message, more = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, ...more } },
});

/** Never answers. */
export const SILENCE = () => {};

const servers = [];
after(() => servers.forEach((server) => server.close().closeAllConnections()));

/** Gives these replies in turn, and the last one from then on. A function is handed the response to write. */
export async function mockServer(...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await json(request);
    const count = requests.push({ url, headers, body, at: Date.now(), closed: once(response, 'close') });
    server.emit('asked');
    const reply = replies[count - 1] ?? replies.at(-1);
    if (typeof reply === 'function') return reply(response);
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    asked: () => once(server, 'asked'),
    /** Every message of every request. */
    heard: () => requests.flatMap(({ body }) => body.messages.map(({ content }) => content)).join('\n'),
  };
}
