import { expect, test } from 'vitest';
import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { REMOVED_URL } from './format.js';
import { gemini } from './gemini.js';
import { responses } from './responses.js';

const url = 'https://site.invalid/a.png';
const inline = 'data:image/png;base64,AAAA';
const note = { type: 'text', text: REMOVED_URL };

function offline(format, request) {
  const copy = JSON.parse(JSON.stringify(request));
  format.removeWebAccess(copy);
  return copy;
}

test('Anthropic loses web tools, MCP servers and URL sources', () => {
  const own = { name: 'web_search_notes', input_schema: {} };
  const image = { type: 'image', source: { type: 'url', url } };
  const use = { type: 'tool_use', input: image };
  const messages = (block) => [{ content: [block, use, { type: 'tool_result', content: [block] }] }, { content: 'hi' }];
  const request = {
    tools: [
      own,
      { type: 'web_search_20250305', name: 'web_search' },
      { type: 'web_fetch_20250910' },
      { type: 'mcp_toolset' },
    ],
    tool_choice: { type: 'tool', name: 'web_search' },
    mcp_servers: [{ type: 'url', url }],
    messages: messages(image),
  };
  expect(offline(anthropic, request)).toEqual({ tools: [own], messages: messages(note) });
});

test('Responses keeps only the tools that the client runs, and inline files', () => {
  const own = [{ type: 'function', name: 'shell' }, { type: 'custom', name: 'apply_patch' }, { type: 'shell' }];
  const hosted = [
    { type: 'web_search' },
    { type: 'mcp', server_url: url },
    { type: 'shell', environment: { type: 'container_auto' } },
  ];
  const tool_choice = { type: 'function', name: 'shell' };
  const input = (tools, image, file) => [
    { type: 'additional_tools', tools },
    { role: 'user', content: [image, { type: 'input_image', image_url: inline }] },
    { type: 'function_call_output', output: [file] },
  ];
  const tools = [...own, ...hosted];
  const request = {
    ...{ tools, tool_choice, prompt: { id: 'pmpt_1' } },
    input: input(tools, { type: 'input_image', image_url: url }, { type: 'input_file', file_url: url }),
  };
  const text = { ...note, type: 'input_text' };
  expect(offline(responses, request)).toEqual({ tools: own, tool_choice, input: input(own, text, text) });
});

test('a request with no tool left keeps no setting that needs one', () => {
  const request = { model: 'm', tools: [{ type: 'web_search' }], tool_choice: 'required', parallel_tool_calls: true };
  expect(offline(responses, request)).toEqual({ model: 'm' });
});

test('Chat Completions loses search options and remote images', () => {
  const image = (url) => ({ type: 'image_url', image_url: { url } });
  const request = {
    web_search_options: {},
    plugins: [{ id: 'web' }],
    messages: [{ content: [image(url), image(inline)] }],
  };
  expect(offline(chat, request)).toEqual({ messages: [{ content: [note, image(inline)] }] });
});

test('a search model becomes its plain twin, or is rejected if it has none', () => {
  const models = ['gpt-4o-search-preview-2025-03-11', 'gpt-5-search-api', 'openai/gpt-5:online', 'gpt-5'];
  expect(models.map((model) => offline(chat, { model }).model)).toEqual(['gpt-4o', 'gpt-5', 'openai/gpt-5', 'gpt-5']);
  for (const model of ['o3-deep-research', 'sonar-pro'])
    expect(() => offline(chat, { model })).toThrow('--network open');
});

test('Gemini loses web tools and file addresses in both spellings', () => {
  const functionDeclarations = [{ name: 'googleSearch' }];
  const request = {
    tools: [{ googleSearch: {}, functionDeclarations }, { url_context: {} }, { google_search_retrieval: {} }],
    contents: [{ parts: [{ fileData: { fileUri: url } }, { text: 'hi' }] }],
    system_instruction: { parts: { file_data: { file_uri: url } } },
    generateContentRequest: { tools: { urlContext: {} }, toolConfig: {} },
  };
  expect(offline(gemini, request)).toEqual({
    tools: [{ functionDeclarations }],
    contents: [{ parts: [{ text: REMOVED_URL }, { text: 'hi' }] }],
    system_instruction: { parts: { text: REMOVED_URL } },
    generateContentRequest: {},
  });
});
