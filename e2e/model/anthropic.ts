import { type Move, type Protocol, sendEvents } from './server.js';

const blocksOf = (content = []) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textOf = (blocks): string =>
  blocks
    .filter(({ type }) => type === 'text')
    .map(({ text }) => text)
    .join('\n');
const offers = (body, tool: string): boolean => (body.tools ?? []).some(({ name }) => name === tool);

/** `TaskCreate` is a deferred tool, which works unlisted. It takes a call, and so gives a result, for each item. */
function contentFor(move: Move, id: string, body): object[] {
  const call = (name, input, index = 0) => ({ type: 'tool_use', id: `toolu_${id}_${index}`, name, input });
  if ('calls' in move) return move.calls.map(({ name, input }, index) => call(name, input, index));
  if ('shell' in move) return [call('Bash', { command: move.shell })];
  if (!('todos' in move)) return [{ type: 'text', text: move.say }];
  if (!offers(body, 'TodoWrite')) {
    return move.todos.map((subject, index) => call('TaskCreate', { subject, description: subject }, index));
  }
  const todos = move.todos.map((content) => ({ content, activeForm: content, status: 'pending' }));
  return [call('TodoWrite', { todos })];
}

function blockEvents(block, index: number): object[] {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

/** Anthropic Messages. */
export const anthropic: Protocol = {
  route: /\/v1\/messages(\?|$)/,

  read(body) {
    const blocks = body.messages.filter(({ role }) => role === 'user').flatMap(({ content }) => blocksOf(content));
    return {
      prompt: textOf(blocks),
      results: blocks.filter(({ type }) => type === 'tool_result').map(({ content }) => textOf(blocksOf(content))),
      hasTools: offers(body, 'Bash'),
    };
  },

  write(response, { move, usage, id, body }) {
    const message = {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: contentFor(move, id, body),
      stop_reason: 'say' in move ? 'end_turn' : 'tool_use',
      stop_sequence: null,
      usage: {
        input_tokens: usage.input - usage.cached,
        cache_read_input_tokens: usage.cached,
        cache_creation_input_tokens: 0,
        output_tokens: usage.output,
      },
    };
    if (!body.stream) {
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
      return;
    }
    const opening = { ...message, content: [], stop_reason: null, usage: { ...message.usage, output_tokens: 1 } };
    const events = [
      { type: 'message_start', message: opening },
      ...message.content.flatMap(blockEvents),
      {
        type: 'message_delta',
        delta: { stop_reason: message.stop_reason, stop_sequence: null },
        usage: { output_tokens: usage.output },
      },
      { type: 'message_stop' },
    ];
    sendEvents(response, events, true);
  },
};
