// What the gateway's tests share. Every server here is on loopback.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { duplexPair } from 'node:stream';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { Gateway } from '../sandbox/gateway/gateway.js';

export const KEY = 'sk-real/0123456789abcdef';

export const sse = (events) =>
  events
    .map(
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ''}data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`,
    )
    .join('');

export const json = (status, body, headers) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export const stream = (events) => (response) => openStream(events)(response).end();

export const openStream = (events) => (response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(sse(events));
  return response;
};

export async function listen(server) {
  onTestFinished(() => void server.close().closeAllConnections?.());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** A server that gives these replies in turn, and then repeats the last. */
export async function upstream(...replies) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    requests.push({ url: incoming.url, headers: incoming.headers, body: body && JSON.parse(body), response });
    replies[Math.min(requests.length, replies.length) - 1](response);
  });
  const port = await listen(server);
  return { port, url: `http://127.0.0.1:${port}`, requests };
}

/** A gateway in front of `upstream(...replies)`, and a client that reaches it over plain streams. */
export async function rig(replies, { hostEnv = everyProvider, ...options } = {}) {
  const { url, port, requests } = await upstream(...replies);
  const [calls, holds, refusals] = [[], [], []];
  const gateway = new Gateway({
    hostEnv: hostEnv(url),
    prices: {},
    allowHosts: [],
    openNetwork: false,
    admit: () => true,
    onCall: (call) => calls.push(call),
    onHold: (reason) => holds.push(reason),
    onRefusal: (message) => refusals.push(message),
    resolve: async () => ['127.0.0.1'],
    ...options,
  });
  onTestFinished(() => gateway.close());
  const env = gateway.env('http://127.0.0.1:7000');

  const connect = () => {
    const [near, far] = duplexPair();
    near.on('close', () => far.destroy());
    far.on('close', () => near.destroy());
    gateway.accept(far);
    return near;
  };
  /** Starts a request. Without a body it is a GET. */
  const start = (path, body, headers = {}, createConnection = connect) =>
    request({
      createConnection,
      path,
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${env.OPENAI_API_KEY}`, ...headers },
    })
      .on('error', () => {})
      .end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const send = async (...args) => {
    const [response] = await once(start(...args), 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  };
  return { gateway, env, port, requests, calls, holds, refusals, connect, start, send };
}

export function everyProvider(url) {
  return {
    ...{ ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: `${url}/v1`, GOOGLE_GEMINI_BASE_URL: url },
    ...{ ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, GEMINI_API_KEY: KEY },
  };
}

const anthropicUsage = { input_tokens: 700, cache_read_input_tokens: 300, cache_creation_input_tokens: 0 };
const message = { id: 'r1', type: 'message', role: 'assistant', model: 'm-1' };
const response = {
  ...{ id: 'r1', object: 'response', model: 'm-1', error: null },
  usage: {
    ...{ input_tokens: 1000, input_tokens_details: { cached_tokens: 300 } },
    ...{ output_tokens: 50, output_tokens_details: { reasoning_tokens: 20 }, total_tokens: 1050 },
  },
};
const chunk = { id: 'r1', object: 'chat.completion.chunk', model: 'm-1', usage: null };
const chatUsage = {
  prompt_tokens: 1000,
  completion_tokens: 50,
  total_tokens: 1050,
  prompt_tokens_details: { cached_tokens: 300 },
};
const candidate = { content: { role: 'model', parts: [{ text: 'héllo ✓' }] } };
const geminiEnd = {
  ...{ responseId: 'r1', modelVersion: 'm-1', candidates: [{ ...candidate, finishReason: 'STOP' }] },
  usageMetadata: {
    promptTokenCount: 1000,
    cachedContentTokenCount: 300,
    candidatesTokenCount: 30,
    thoughtsTokenCount: 20,
  },
};

export const TOKENS = { inputTokens: 1000, outputTokens: 50, cachedTokens: 300, cacheWriteTokens: 0 };

/** One answer that used TOKENS, in each wire format, streamed and whole. */
export const SAMPLES = {
  anthropic: {
    provider: 'anthropic',
    path: '/v1/messages?beta=true',
    events: [
      { type: 'message_start', message: { ...message, content: [], usage: { ...anthropicUsage, output_tokens: 1 } } },
      { type: 'ping' },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'héllo ✓' } },
      { type: 'message_delta', delta: {}, usage: { input_tokens: 700, output_tokens: 20 } },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { input_tokens: null, output_tokens: 50 } },
      { type: 'message_stop' },
    ],
    whole: {
      ...message,
      content: [{ type: 'text', text: 'héllo ✓' }],
      usage: { ...anthropicUsage, output_tokens: 50 },
    },
  },
  responses: {
    provider: 'openai',
    path: '/v1/responses',
    events: [
      { type: 'response.created', response: { ...response, usage: null } },
      { type: 'response.output_text.delta', item_id: 'msg_1', delta: 'héllo ✓' },
      { type: 'response.completed', response },
    ],
    whole: response,
  },
  chat: {
    provider: 'openai',
    path: '/v1/chat/completions',
    events: [
      { ...chunk, choices: [{ index: 0, delta: { content: 'héllo ✓' }, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
      { ...chunk, choices: [], usage: chatUsage },
      '[DONE]',
    ],
    whole: {
      ...chunk,
      object: 'chat.completion',
      choices: [{ message: { content: 'héllo ✓' }, finish_reason: 'stop' }],
      usage: chatUsage,
    },
  },
  gemini: {
    provider: 'gemini',
    path: '/v1beta/models/m:streamGenerateContent?alt=sse',
    events: [{ responseId: 'r1', candidates: [candidate], usageMetadata: { promptTokenCount: 1000 } }, geminiEnd],
    whole: geminiEnd,
  },
};
