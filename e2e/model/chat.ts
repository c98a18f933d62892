import { argumentsOf, sendEvents, type Move, type Protocol } from './server.js';
import { offersShell, toolCalls } from './tools.js';

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
const toolsOf = (body) => (body.tools ?? []).flatMap((tool) => tool.function ?? []);

function messageFor(move: Move, body, id: string) {
  if ('say' in move) return { role: 'assistant', content: move.say };
  const calls = toolCalls(move, toolsOf(body)).map(({ name, input }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name, arguments: argumentsOf(input) },
  }));
  return { role: 'assistant', content: null, tool_calls: calls };
}

/** OpenAI's Chat Completions. */
export const chat: Protocol = {
  route: /\/chat\/completions(\?|$)/,
  read(body) {
    const texts = (role) => body.messages.filter((one) => one.role === role).map((one) => textOf(one.content));
    return { prompt: texts('user').join('\n'), results: texts('tool'), hasTools: offersShell(toolsOf(body)) };
  },
  write(response, { move, usage, id, body }) {
    const head = { id, created: 0, model: body.model };
    const message = messageFor(move, body, id);
    const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
    const counts = {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached },
    };
    if (!body.stream) {
      const whole = { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ ...whole, usage: counts }));
      return;
    }
    const chunk = { ...head, object: 'chat.completion.chunk' };
    sendEvents(response, [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }] },
      // As with the provider, a stream tells its usage only when asked.
      ...(body.stream_options?.include_usage ? [{ ...chunk, choices: [], usage: counts }] : []),
      '[DONE]',
    ]);
  },
};
