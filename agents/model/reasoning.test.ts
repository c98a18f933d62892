import { expect, it } from 'vitest';
import { z } from 'zod';
import { withModel } from '../../activities/model/model-calls.js';
import { scriptedModel } from '../../e2e/model/scripted.js';
import type { Message, ModelClient } from './client.js';

const system = 'Be brief.';
const tools = [{ name: 'read', description: 'Reads.', input: z.object({}) }];

/** Answers with `body`, and gives the two requests of a conversation that was stored and read back between them. */
async function converse(model: string, body: object, offered = tools) {
  const { env, requests } = await scriptedModel({ fail: 200, body }, 'Done.');
  await withModel({ model, hostEnv: env, prices: {}, onCall() {} }, async (client: ModelClient) => {
    const messages: Message[] = [{ role: 'user', text: 'Go.' }];
    const reply = await client.reply({ system, messages, tools: offered });
    messages.push({ role: 'assistant', ...reply });
    for (const { id } of reply.toolCalls) messages.push({ role: 'tool', callId: id, text: 'Read.' });
    if (reply.toolCalls.length === 0) messages.push({ role: 'user', text: 'Go on.' });
    await client.reply({ system, messages: JSON.parse(JSON.stringify(messages)), tools: offered });
  });
  return requests.map((request) => request.body);
}

const usage = { input_tokens: 1, output_tokens: 1 };
const anthropic = (...content) => ({ id: 'm1', type: 'message', content, stop_reason: 'end_turn', usage });
const thinking = { type: 'thinking', thinking: 'Hm.', signature: 'signed' };
const toolUse = { type: 'tool_use', id: 't1', name: 'read', input: {} };
const chat = (fields) => {
  const tool_calls = [{ id: 't1', type: 'function', function: { name: 'read', arguments: '{}' } }];
  const message = { role: 'assistant', content: null, tool_calls, ...fields };
  return { choices: [{ message, finish_reason: 'tool_calls' }] };
};

it.each([
  { reasoning_content: 'Hm.' },
  { reasoning_content: '' },
  { reasoning: 'Hm.', reasoning_details: [{ type: 'reasoning.encrypted', data: 'secret', index: 0 }] },
  {},
])('a chat message goes back with %j and nothing more', async (fields) => {
  const [, { messages }] = await converse('local-model', chat(fields));
  expect(messages[2]).toEqual(chat(fields).choices[0].message);
});

it("Anthropic's signed and redacted thinking goes back in its place", async () => {
  const content = [thinking, { type: 'text', text: 'Well.' }, { type: 'redacted_thinking', data: 'secret' }, toolUse];
  const [, { messages }] = await converse('claude-sonnet-4-5', anthropic(...content));
  expect(messages[1].content).toEqual(content);
});

it('a reply that is only reasoning goes back with some text', async () => {
  const [, { messages }] = await converse('claude-sonnet-4-5', anthropic(thinking));
  expect(messages[1].content).toEqual([thinking, { type: 'text', text: '(empty)' }]);
});

it("OpenAI's encrypted reasoning is asked for and goes back, under one cache key", async () => {
  const output = [
    { type: 'reasoning', id: 'rs_1', encrypted_content: 'secret', summary: [] },
    { type: 'function_call', id: 'fc_1', call_id: 't1', name: 'read', arguments: '{}' },
  ];
  const body = { id: 'r1', object: 'response', created_at: 1, model: 'gpt-5', output, usage };
  const [first, second] = await converse('gpt-5', body);
  expect(first.include).toContain('reasoning.encrypted_content');
  expect(second.input.slice(2, 4)).toMatchObject([output[0], { type: 'function_call', call_id: 't1' }]);
  expect(second.prompt_cache_key).toMatch(/^\w{32}$/);
  expect(second.prompt_cache_key).toBe(first.prompt_cache_key);
});

it("Gemini's signatures go back on the parts that had them", async () => {
  const parts = [
    { text: 'Well.', thoughtSignature: 'one' },
    { functionCall: { name: 'read', args: {} }, thoughtSignature: 'two' },
  ];
  const body = { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] };
  const [, { contents }] = await converse('gemini-3-pro-preview', body);
  expect(contents[1].parts).toMatchObject(parts);
});

it('Anthropic is asked to cache the system prompt and the conversation so far', async () => {
  const [, second] = await converse('claude-sonnet-4-5', anthropic(toolUse));
  const blocks = [...second.system, ...second.messages.flatMap(({ content }) => content)];
  expect(blocks.map((block) => block.cache_control?.type)).toEqual(['ephemeral', 'ephemeral', undefined, 'ephemeral']);
});

it('a question without tools pays for no cache', async () => {
  expect(JSON.stringify(await converse('claude-sonnet-4-5', anthropic(thinking), []))).not.toContain('cache_control');
});

it.each([
  ['anthropic/claude-sonnet-4.5', { type: 'ephemeral' }],
  ['deepseek-chat', undefined],
])('a router is asked to cache for %s: %j', async (model, expected) => {
  expect((await converse(model, chat({})))[0].cache_control).toEqual(expected);
});
