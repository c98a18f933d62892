import { argumentsOf, type Move, type Protocol, sendEvents } from './server.js';

const textOf = (content): string =>
  typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n');

function itemsFor(move: Move, id: string): object[] {
  const call = (name, input, suffix = '') => ({
    type: 'function_call',
    id: `fc_${id}${suffix}`,
    call_id: `call_${id}${suffix}`,
    name,
    arguments: argumentsOf(input),
  });
  if ('calls' in move) {
    return move.calls.map(({ name, input, namespace }, index) => ({ ...call(name, input, `_${index}`), namespace }));
  }
  if ('shell' in move) return [call('exec_command', { cmd: move.shell })];
  if ('todos' in move) return [call('update_plan', { plan: move.todos.map((step) => ({ step, status: 'pending' })) })];
  const content = [{ type: 'output_text', text: move.say, annotations: [] }];
  return [{ type: 'message', id: `msg_${id}`, role: 'assistant', content }];
}

/** OpenAI Responses. */
export const responses: Protocol = {
  route: /\/responses(\?|$)/,

  read({ input, tools = [] }) {
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
    return {
      prompt: items.flatMap(({ role, content }) => (role === 'user' ? textOf(content) : [])).join('\n'),
      results: items.flatMap(({ type, output }) => (type === 'function_call_output' ? textOf(output) : [])),
      hasTools: tools.some(({ name }) => name === 'exec_command'),
    };
  },

  write(response, { move, usage, id, body }) {
    const output = itemsFor(move, id).map((item) => ({ ...item, status: 'completed' }));
    const completed = {
      id: `resp_${id}`,
      object: 'response',
      model: body.model,
      status: 'completed',
      output,
      usage: {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens: usage.output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: usage.input + usage.output,
      },
    };
    if (!body.stream) {
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(completed));
      return;
    }
    const events = [
      { type: 'response.created', response: { ...completed, status: 'in_progress', output: [], usage: null } },
      ...output.flatMap((item, output_index) => [
        { type: 'response.output_item.added', output_index, item: { ...item, status: 'in_progress' } },
        { type: 'response.output_item.done', output_index, item },
      ]),
      { type: 'response.completed', response: completed },
    ];
    sendEvents(
      response,
      events.map((event, sequence_number) => ({ ...event, sequence_number })),
      true,
    );
  },
};
