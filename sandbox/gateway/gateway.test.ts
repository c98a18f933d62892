import { once } from 'node:events';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MAX_REQUEST_BYTES } from './request-body.js';
import { json, KEY, openStream, rig, SAMPLES, sse, stream, TOKENS } from '../../e2e/gateway-rig.js';

const { anthropic, chat, gemini, responses } = SAMPLES;
const ASK = { model: 'm' };

describe.each(Object.entries(SAMPLES))('%s', (_name, { provider, path, events, whole }) => {
  const call = { provider, model: 'm-1', id: 'r1', ...TOKENS, cost: 0.0015, compaction: false };
  const prices = { m: { input: 1, output: 10 } };

  test('passes a stream on and meters it, with the real key in place of the token', async () => {
    const { send, requests, calls, env, gateway } = await rig([stream(events)], { prices });
    expect(await send(path, ASK)).toMatchObject({ status: 200, text: sse(events) });
    expect(calls).toEqual([call]);
    expect(requests[0].url).toBe(path);
    expect(JSON.stringify(requests[0].headers)).toContain(KEY);
    expect(JSON.stringify(requests[0].headers)).not.toContain(env.OPENAI_API_KEY);
    expect(gateway.starved).toBe(false);
  });

  test('meters a whole answer', async () => {
    const { send, calls } = await rig([json(200, whole)], { prices });
    expect(JSON.parse((await send(path, ASK)).text)).toEqual(whole);
    expect(calls).toEqual([call]);
  });

  test('passes an event on before the next one exists', async () => {
    const { start } = await rig([openStream(events.slice(0, 1))]);
    const [response] = await once(start(path, ASK), 'response');
    expect(String(await once(response, 'data'))).toBe(sse(events.slice(0, 1)));
  });
});

describe('metering', () => {
  test('reports a call before its last event, at which a client may hang up', async () => {
    const { start, calls } = await rig([openStream(responses.events)]);
    const [response] = await once(start(responses.path, ASK), 'response');
    for await (const chunk of response) if (String(chunk).includes('response.completed')) break;
    expect(calls).toMatchObject([TOKENS]);
  });

  test('asks a chat stream for usage, and hides it from a client that did not', async () => {
    const { send, requests, calls } = await rig([stream(chat.events)]);
    expect((await send(chat.path, { ...ASK, stream: true })).text).toBe(sse(chat.events.toSpliced(2, 1)));
    expect((await send(chat.path, requests[0].body)).text).toBe(sse(chat.events));
    expect(requests[0].body.stream_options).toEqual({ include_usage: true });
    expect(calls).toMatchObject([TOKENS, TOKENS]);
  });

  test('waits for the usage when a client hangs up at the finish reason', async () => {
    const { start, requests, calls } = await rig([openStream(chat.events.slice(0, 2))]);
    const [response] = await once(start(chat.path, ASK), 'response');
    for await (const chunk of response) if (String(chunk).includes('"stop"')) break;
    requests[0].response.end(sse(chat.events.slice(2)));
    await expect.poll(() => calls).toMatchObject([TOKENS]);
  });

  test("reads Gemini's stream as a JSON list", async () => {
    const list = JSON.stringify(gemini.events, null, 2);
    const { send, calls } = await rig([(response) => response.end(list)]);
    expect((await send('/v1beta/models/m:streamGenerateContent', ASK)).text).toBe(list);
    expect(calls).toMatchObject([TOKENS]);
  });

  test.each([undefined, { prompt_tokens: 0, completion_tokens: 0 }])(
    'knows no cost with the usage %j',
    async (usage) => {
      const { send, calls } = await rig([json(200, { choices: [], usage })]);
      await send(chat.path, { model: 'gpt-4o' });
      expect(calls).toMatchObject([{ model: 'gpt-4o', id: null, inputTokens: 0, cost: null }]);
    },
  );

  test('marks compactions', async () => {
    const { send, calls } = await rig([json(200, responses.whole)]);
    const metadata = (kind) => ({ 'x-codex-turn-metadata': JSON.stringify({ request_kind: kind }) });
    await send('/v1/responses', ASK, metadata('turn'));
    await send('/v1/responses', ASK, metadata('compaction'));
    await send('/v1/responses', { ...ASK, client_metadata: metadata('compaction') });
    await send('/v1/responses/compact', ASK);
    expect(calls.map(({ compaction }) => compaction)).toEqual([false, true, true, true]);
  });

  test('sends no call that is not admitted, but still counts tokens and lists models', async () => {
    const { send, requests, calls } = await rig([json(200, { input_tokens: 5 })], { admit: () => false });
    expect((await send(anthropic.path, ASK)).status).toBe(403);
    const counts = ['/v1/messages/count_tokens', '/v1/responses/input_tokens', '/v1beta/models/m:countTokens'];
    for (const path of counts) await send(path, ASK);
    for (const path of ['/v1/models', '/v1beta/models']) await send(path);
    expect(requests.map(({ url }) => url)).toEqual([...counts, '/v1/models', '/v1beta/models']);
    expect(calls).toEqual([]);
  });
});

describe('requests', () => {
  test('takes the token in any place that a client puts it, and no other token', async () => {
    const [{ send, env, requests }, other] = [await rig([json(200, {})]), await rig([])];
    const token = env.GEMINI_API_KEY;
    for (const name of ['x-api-key', 'x-goog-api-key', 'api-key']) {
      expect((await send(chat.path, ASK, { authorization: '', [name]: token })).status).toBe(200);
    }
    expect((await send(`${gemini.path}&key=${token}`, ASK, { authorization: '' })).status).toBe(200);
    expect(requests.at(-1).url).toBe(gemini.path);
    expect((await send(chat.path, ASK, { authorization: `Bearer ${other.env.OPENAI_API_KEY}` })).status).toBe(401);
  });

  test.each([
    ['/v1/files', ASK, 404],
    ['/v1/messages/batches', ASK, 404],
    ['/v1/responses/resp_1', undefined, 404],
    ['/v1/models/../files', undefined, 404],
    ['/v1/models/..%2ffiles', undefined, 404],
    ['/v1beta/models/m:batchGenerateContent', ASK, 404],
    ['/v1/responses', { ...ASK, background: true }, 400],
    ['/v1/messages', Buffer.from('{"model":'), 400],
    ['/v1/messages', [], 400],
  ])('does not forward %s (case %#)', async (path, body, status) => {
    const { send, requests } = await rig([]);
    expect(await send(path, body)).toMatchObject({ status, text: expect.stringContaining('Pawl: ') });
    expect(requests).toEqual([]);
  });

  test('lets the agent choose no account', async () => {
    const { send, requests } = await rig([json(200, {})]);
    await send(chat.path, ASK, { 'openai-organization': 'org-other', 'user-agent': 'codex' });
    expect(requests[0].headers['user-agent']).toBe('codex');
    expect(requests[0].headers).not.toHaveProperty('openai-organization');
  });

  const zstdFrame = (bytes) => Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0, (bytes.length << 3) | 1, 0, 0, ...bytes]);
  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
    ['zstd', zstdFrame],
  ])('reads a %s body, and rejects a broken one', async (encoding, compress) => {
    const { send, requests } = await rig([json(200, {})]);
    const body = compress(Buffer.from(JSON.stringify(ASK)));
    await send(chat.path, body, { 'content-encoding': encoding });
    expect((await send(chat.path, body.subarray(0, 10), { 'content-encoding': encoding })).status).toBe(400);
    expect(requests.map(({ body }) => body)).toEqual([ASK]);
  });

  test('bounds a body before and after decompression', async () => {
    const { send } = await rig([]);
    const huge = Buffer.alloc(MAX_REQUEST_BYTES + 1);
    expect((await send(chat.path, huge)).status).toBe(413);
    expect((await send(chat.path, gzipSync(huge, { level: 1 }), { 'content-encoding': 'gzip' })).status).toBe(413);
  });

  test.each([
    [false, undefined],
    [true, [{ type: 'web_search' }]],
  ])('with openNetwork %s, the provider gets the tools %j', async (openNetwork, tools) => {
    const { send, requests } = await rig([json(200, {})], { openNetwork });
    await send(responses.path, { ...ASK, tools: [{ type: 'web_search' }] });
    expect(requests[0].body.tools).toEqual(tools);
  });
});

describe('the real key', () => {
  const echo = { error: { message: `${KEY} ${encodeURIComponent(KEY)} sk-real/0********cdef` } };
  test.each([
    ['an error', json(400, echo, { 'x-request-id': KEY })],
    ['a refusal', json(401, echo)],
    ['a stream', stream([{ id: KEY, model: KEY, choices: [] }, echo])],
  ])('is taken out of %s that repeats it', async (_name, reply) => {
    const { send, calls, refusals, env } = await rig([reply]);
    const seen = JSON.stringify([await send(chat.path, ASK), await send('/v1/models'), calls, refusals, env]);
    expect(seen).toContain('[redacted]');
    expect(seen).not.toContain(KEY);
    expect(seen).not.toContain(encodeURIComponent(KEY));
    expect(refusals.join()).not.toContain('sk-real');
  });

  test('may be a placeholder word, which an answer keeps', async () => {
    const hostEnv = (url) => ({ OPENAI_BASE_URL: url, OPENAI_API_KEY: 'ollama' });
    const { send } = await rig([json(200, { text: 'import ollama' })], { hostEnv });
    expect((await send(chat.path, ASK)).text).toContain('import ollama');
  });
});

describe('ending', () => {
  test('close aborts a call, reports its usage so far, and refuses what follows', async () => {
    const { gateway, start, send, calls, requests } = await rig([openStream(anthropic.events.slice(0, 4))]);
    const [response] = await once(start(anthropic.path, ASK), 'response');
    for await (const chunk of response.iterator({ destroyOnReturn: false })) if (String(chunk).includes(':20')) break;
    const aborted = once(requests[0].response, 'close');
    await gateway.close();
    expect(calls).toMatchObject([{ ...TOKENS, outputTokens: 20 }]);
    expect(gateway.starved).toBe(false);
    await aborted;
    await expect(send(anthropic.path, ASK)).rejects.toThrow();
  });

  test('close does not wait for a request that is half sent', async () => {
    const { gateway, connect, env, send, requests } = await rig([json(200, {})]);
    connect().write(
      `POST /v1/messages HTTP/1.1\r\nhost: a\r\nx-api-key: ${env.ANTHROPIC_API_KEY}\r\ncontent-length: 9\r\n\r\n{`,
    );
    await send(chat.path, ASK);
    await gateway.close();
    expect(requests).toHaveLength(1);
  });

  test('a client that hangs up ends its call', async () => {
    const { gateway, start, calls } = await rig([openStream(anthropic.events.slice(0, 1))]);
    const [response] = await once(start(anthropic.path, ASK), 'response');
    response.destroy();
    await expect.poll(() => calls).toMatchObject([{ inputTokens: 1000, outputTokens: 1 }]);
    expect(gateway.starved).toBe(false);
  });
});
