import type { HostEnv } from '../../sandbox/gateway/types.js';
import { ModelCallFailed, UnusableReply } from './errors.js';
import { findJson } from './find-json.js';
import { toPrompt } from './prompt.js';
import { connectModel, type Generate } from './providers.js';
import { readReasoning } from './reasoning.js';
import { jsonSchemaOf } from './schema.js';
import { describeTool, readToolCall } from './tools.js';
import type { Checked, JsonRequest, Message, Reply, ReplyRequest, TextRequest } from './types.js';

export { ModelCallFailed, UnusableReply, type UnusableReason } from './errors.js';
export type { MessageImage, JsonRequest, Message, Reply, ReplyRequest, TextRequest, Tool, ToolCall } from './types.js';

const MAX_CALLS = 3;
/** How much of a bad reply the model is shown again. One that rambled on would fill a small context. */
const MAX_ECHO = 2000;
/** Local servers can leave a model's reasoning in its text. */
const THINKING = /^\s*<think>[^]*?(<\/think>|$)/;

interface ModelClientOptions {
  model: string;
  /** What `Gateway.env` gives. */
  env: HostEnv;
}

/** Talks to a model through Pawl's gateway, which has the key, the meter, the retries and the budget. */
export class ModelClient {
  readonly model: string;
  private readonly generate: Generate;

  constructor({ model, env }: ModelClientOptions) {
    this.model = model;
    this.generate = connectModel(model, env);
  }

  /** One call, and one turn of the assistant. It runs no tool. */
  async reply({ system, messages, tools = [], maxTokens, signal }: ReplyRequest): Promise<Reply> {
    signal?.throwIfAborted();
    const request = {
      prompt: toPrompt(system, messages),
      tools: tools.length > 0 ? tools.map(describeTool) : undefined,
      maxOutputTokens: maxTokens,
      abortSignal: signal,
    };
    const { content, response, finishReason } = await this.generate(request).then(undefined, (error: unknown) => {
      signal?.throwIfAborted();
      throw new ModelCallFailed(this.model, error);
    });
    return {
      id: response?.id ?? null,
      text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      toolCalls: content.filter((part) => part.type === 'tool-call').map((call) => readToolCall(call, tools)),
      reasoning: readReasoning(content, response?.body),
      truncated: finishReason.unified === 'length',
    };
  }

  /** Text that is neither empty nor cut off. */
  text(request: TextRequest): Promise<string> {
    return this.askUntilUsable(request, 'Answer again.', (value) => ({ value }));
  }

  /** The schema goes in the prompt, since not every server has structured output. */
  async json<T>({ schema, prompt, ...request }: JsonRequest<T>): Promise<T> {
    const format = `Answer with only a JSON value that fits this JSON Schema:\n${JSON.stringify(jsonSchemaOf(schema))}`;
    const question = { ...request, prompt: `${prompt}\n\n${format}` };
    return this.askUntilUsable(question, 'Answer again, with only the JSON.', (text) => findJson(text, schema));
  }

  private async askUntilUsable<T>(
    request: TextRequest,
    advice: string,
    read: (text: string) => Checked<T>,
  ): Promise<T> {
    const messages: Message[] = [{ role: 'user', text: request.prompt }];
    const badReplies: string[] = [];
    for (;;) {
      const reply = await this.reply({ ...request, messages });
      const text = reply.text.replace(THINKING, '').trim();
      const checked = incomplete(text, reply) ?? read(text);
      if ('value' in checked) return checked.value;

      if (badReplies.includes(text)) throw new UnusableReply(text ? 'repeated' : 'empty', reply.text, checked.problem);
      badReplies.push(text);
      if (badReplies.length === MAX_CALLS) {
        throw new UnusableReply(text ? 'malformed' : 'empty', reply.text, checked.problem);
      }
      // A reply that is cut down is no longer the one that the reasoning led to.
      const reasoning = reply.truncated || text.length > MAX_ECHO ? undefined : reply.reasoning;
      messages.push(
        { role: 'assistant', text: clip(text), reasoning },
        { role: 'user', text: `${checked.problem}\n${advice}` },
      );
    }
  }
}

function incomplete(text: string, { truncated }: Reply): { problem: string } | null {
  if (truncated) return { problem: 'The reply was cut off at the token limit, and must be shorter.' };
  return text ? null : { problem: 'The reply was empty.' };
}

function clip(text: string): string {
  // Half of a surrogate pair makes a request invalid.
  return text.length > MAX_ECHO ? `${text.slice(0, MAX_ECHO).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
