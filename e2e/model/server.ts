import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** The key that a scripted model server accepts. No sandbox, trace or log may ever hold it. */
export const REAL_KEY = 'sk-real-0123456789abcdef';

/** A call of any tool, offered or not. A string is sent as it is where a protocol has arguments as JSON text. */
export interface Call {
  name: string;
  input: unknown;
  /** The group that holds the tool, in the Responses API. */
  namespace?: string;
}

export const argumentsOf = (input: unknown): string => (typeof input === 'string' ? input : JSON.stringify(input));

/** What the scripted model does next. A protocol turns it into a call of whichever such tool the request offers. */
export type Move =
  | { shell: string }
  | { todos: string[] }
  | { say: string }
  | { calls: Call[] }
  /** Sends the first event of an answer, and then nothing. */
  | { stall: true }
  | { fail: number; body?: object; headers?: Record<string, string> };

export interface Conversation {
  /** All the text of the user's messages. */
  prompt: string;
  /** The results of the tool calls so far, in order. */
  results: string[];
  /** False for a side call, such as one for a title, which offers no shell. */
  hasTools: boolean;
}

export interface Usage {
  /** The cached tokens are part of it. */
  input: number;
  output: number;
  cached: number;
}

/** One provider's wire format. */
export interface Protocol {
  route: RegExp;
  read(body): Conversation;
  write(response: ServerResponse, reply: { move: Move; usage: Usage; id: string; body; url: string }): void;
}

/** A model on loopback that follows a script. `sent` adds up the usage that it reported. */
export async function modelServer(protocols: Protocol[], script: (conversation: Conversation) => Move | Promise<Move>) {
  const sent = { calls: 0, input: 0, output: 0, cached: 0 };
  const requests = [];
  const answer = async (request: IncomingMessage, response: ServerResponse) => {
    const { url, headers } = request;
    const json = (status, body, more = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(body));
    const protocol = protocols.find(({ route }) => route.test(url));
    if (!protocol) return json(404, { error: { message: `no route for ${url}` } });
    const body = JSON.parse(await text(request));
    requests.push({ url, headers, body });
    if (!JSON.stringify(headers).includes(REAL_KEY)) {
      return json(401, { error: { type: 'authentication_error', message: 'invalid key' } });
    }
    const conversation = protocol.read(body);
    const move = await script(conversation);
    if ('fail' in move) return json(move.fail, move.body ?? { error: { message: 'scripted failure' } }, move.headers);
    if ('stall' in move) {
      const usage = { input: 1000, output: 1, cached: 0 };
      return protocol.write(firstEventOnly(response), { move: { say: 'Well' }, usage, id: 'stalled', body, url });
    }
    const usage = {
      input: 1000 + 37 * sent.calls,
      output: 20 + sent.calls,
      cached: Math.min(900, 100 * conversation.results.length),
    };
    sent.calls++;
    for (const kind of ['input', 'output', 'cached']) sent[kind] += usage[kind];
    protocol.write(response, { move, usage, id: `scripted_${sent.calls}`, body, url });
  };
  const server = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = {
    ...{ ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: `${url}/v1`, GOOGLE_GEMINI_BASE_URL: url },
    ...{ ANTHROPIC_API_KEY: REAL_KEY, OPENAI_API_KEY: REAL_KEY, GEMINI_API_KEY: REAL_KEY },
  };
  return { url, env, sent, requests };
}

/** Writes server-sent events. One with a `type` is named by it, if `named`. */
export function sendEvents(response: ServerResponse, events: (object | string)[], named = false) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    response.write(`${named ? `event: ${event.type}\n` : ''}data: ${data}\n\n`);
  }
  response.end();
}

function firstEventOnly(response: ServerResponse): ServerResponse {
  let written = 0;
  const write = response.write.bind(response);
  return Object.assign(response, { write: (text) => written++ > 0 || write(text), end: () => response });
}
