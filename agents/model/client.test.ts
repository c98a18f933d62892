import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { withModel } from '../../activities/model/model-calls.js';
import { MODELS, scriptedModel } from '../../e2e/model/scripted.js';
import { ModelClient, type Message } from './client.js';

const system = 'Be brief.';
const question = { system, prompt: 'Name it.' };
const schema = z.object({ title: z.string() });
const tools = [
  { name: 'read', description: 'Reads.', input: z.object({ path: z.string(), from: z.int().default(1) }) },
];

async function setUp(model: string, ...moves) {
  const { env, requests } = await scriptedModel(...moves);
  const use = (work) => withModel({ model, hostEnv: env, prices: {}, onCall() {} }, work);
  return { use, requests, sentIn: (call: number) => JSON.stringify(requests[call].body) };
}

describe.each(MODELS)('%s', (model) => {
  it('gives text, and sends the system prompt, images and the token limit', async () => {
    const { use, sentIn } = await setUp(model, 'A dot.');
    const messages = [{ role: 'user', text: 'Look.', images: [{ mediaType: 'image/png', base64: 'iVBORw0KGgo=' }] }];
    const reply = await use((client) => client.reply({ system, messages, maxTokens: 777 }));
    expect(reply).toEqual({ id: expect.stringContaining('scripted'), text: 'A dot.', toolCalls: [], truncated: false });
    for (const part of [system, 'Look.', 'image/png', 'iVBORw0KGgo=', ':777']) expect(sentIn(0)).toContain(part);
  });

  it('describes bad tool calls, and takes them back with their results', async () => {
    const calls = [
      { name: 'read', input: { path: 'a' } },
      { name: 'fs.write', input: {} },
      { name: 'read', input: { path: 1 } },
      { name: 'read', input: '{"path": "unclosed' },
    ];
    const { use, sentIn } = await setUp(model, { calls }, 'Done.');
    await use(async (client: ModelClient) => {
      const messages: Message[] = [{ role: 'user', text: 'Go.' }];
      const reply = await client.reply({ system, messages, tools });
      expect(reply.toolCalls).toMatchObject([
        { name: 'read', input: { path: 'a', from: 1 }, problem: null },
        { problem: 'There is no tool named "fs.write". Call one of: read.' },
        { input: { path: 1 }, problem: expect.stringMatching(/expected string[^]*at path[^]*Call read again/) },
        { problem: expect.stringMatching(/malformed|expected object/) },
      ]);
      messages.push({ role: 'assistant', ...reply });
      for (const { id, problem } of reply.toolCalls) {
        messages.push({ role: 'tool', callId: id, text: problem ?? 'the contents', isError: problem !== null });
      }
      const next = await client.reply({ system, messages: JSON.parse(JSON.stringify(messages)), tools });
      expect(next.text).toBe('Done.');
    });
    for (const part of ['the contents', 'no tool named', 'Call read again', '"fs_write"']) {
      expect(sentIn(1)).toContain(part);
    }
    expect(sentIn(1)).not.toContain('unclosed');
  });

  it('says what was wrong and asks again', async () => {
    const { use, sentIn } = await setUp(model, '', '{"title": 1}', 'Here:\n```json\n{"title": "T"}\n```');
    expect(await use((client) => client.json({ ...question, schema }))).toEqual({ title: 'T' });
    expect(sentIn(0)).toContain('JSON Schema');
    expect(sentIn(0)).not.toMatch(/response_format|json_schema|responseSchema/);
    expect(sentIn(1)).toContain('The reply was empty.');
    expect(sentIn(2)).toContain('expected string');
  });

  it('does not retry a prompt that is too long', async () => {
    const body = { error: { code: 400, message: 'the request exceeds the available context size' } };
    const { use, requests } = await setUp(model, { fail: 400, body });
    await expect(use((client) => client.text(question))).rejects.toMatchObject({
      status: 400,
      contextOverflow: true,
      message: `the prompt does not fit the context of ${model} (400): ${body.error.message}`,
    });
    expect(requests).toHaveLength(1);
  });

  it('refuses variables that are not a gateway’s', async () => {
    const { env } = await scriptedModel('Never said.');
    for (const bad of [{}, env]) expect(() => new ModelClient({ model, env: bad })).toThrow('Pawl gateway');
  });
});

it.each([
  { replies: ['no', '{"title":', '{}'], reason: 'malformed' },
  { replies: ['no', '{}', ''], reason: 'empty' },
  { replies: ['', ' '], reason: 'empty' },
  { replies: ['no', 'no'], reason: 'repeated' },
  { replies: ['no', '{}', 'no'], reason: 'repeated' },
])('gives up on $replies as $reason', async ({ replies, reason }) => {
  const { use, requests } = await setUp('local-model', ...replies, '{"title": "too late"}');
  const failure = { name: 'UnusableReply', reason, lastReply: replies.at(-1) };
  await expect(use((client) => client.json({ ...question, schema }))).rejects.toMatchObject(failure);
  expect(requests).toHaveLength(replies.length);
});

it('does not take reasoning for the answer', async () => {
  const { use } = await setUp('local-model', '<think>Hm', '<think>Well.</think>\nA name.\n');
  expect(await use((client) => client.text(question))).toBe('A name.');
});

it('asks again for a reply that was cut off, and echoes only its start', async () => {
  const choices = [{ message: { role: 'assistant', content: 'and so on '.repeat(1000) }, finish_reason: 'length' }];
  const { use, sentIn } = await setUp('local-model', { fail: 200, body: { choices } }, 'Short.');
  expect(await use((client) => client.text(question))).toBe('Short.');
  expect(sentIn(1)).toContain('cut off');
  expect(sentIn(1).length).toBeLessThan(3000);
});

it('shows an error of a shape that the SDK does not know', async () => {
  const { use } = await setUp('local-model', { fail: 404, body: { detail: 'no such model' } });
  await expect(use((client) => client.text(question))).rejects.toThrow(/\(404\).*no such model/);
});

it('returns the signature of a Gemini call', async () => {
  const parts = [{ functionCall: { name: 'read', args: { path: 'a' } }, thoughtSignature: 'signed' }];
  const body = { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
  const { use, sentIn } = await setUp('gemini-3-pro-preview', { fail: 200, body }, 'Done.');
  await use(async (client: ModelClient) => {
    const messages: Message[] = [{ role: 'user', text: 'Go.' }];
    const reply = await client.reply({ system, messages, tools });
    messages.push({ role: 'assistant', ...reply }, { role: 'tool', callId: reply.toolCalls[0].id, text: '' });
    await client.reply({ system, messages, tools });
  });
  expect(sentIn(1)).toContain('"thoughtSignature":"signed"');
});
