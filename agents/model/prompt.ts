import type { LanguageModelV3Message, LanguageModelV3ToolCallPart } from '@ai-sdk/provider';
import { isObject } from '../../sandbox/gateway/json.js';
import type { Message, Reasoning, ToolCall } from './types.js';

type AssistantTurn = Extract<LanguageModelV3Message, { role: 'assistant' }>;

/** Providers refuse empty text, and some chat templates refuse a conversation that skips a turn. */
const NOTHING = '(empty)';

/** A conversation in the SDK's terms. */
export function toPrompt(system: string, messages: readonly Message[]): LanguageModelV3Message[] {
  const prompt: LanguageModelV3Message[] = system.trim() ? [{ role: 'system', content: system }] : [];
  const toolNames = new Map<string, string>();
  for (const message of messages) {
    const text = message.text.trim() ? message.text : NOTHING;
    if (message.role === 'user') {
      const images = (message.images ?? []).map(
        ({ mediaType, base64 }) => ({ type: 'file', mediaType, data: base64 }) as const,
      );
      prompt.push({ role: 'user', content: [{ type: 'text', text }, ...images] });
    } else if (message.role === 'assistant') {
      const calls = (message.toolCalls ?? []).map(toCallPart);
      for (const { toolCallId, toolName } of calls) toolNames.set(toolCallId, toolName);
      prompt.push(assistantTurn(message.text, calls, message.reasoning));
    } else {
      const toolName = toolNames.get(message.callId);
      if (toolName === undefined) throw new Error(`the tool result for ${message.callId} follows no such call`);
      const output = { type: message.isError ? 'error-text' : 'text', value: text } as const;
      const result = { type: 'tool-result', toolCallId: message.callId, toolName, output } as const;
      // Gemini wants all the results of a turn in one message.
      const last = prompt.at(-1);
      if (last?.role === 'tool') last.content.push(result);
      else prompt.push({ role: 'tool', content: [result] });
    }
  }
  return prompt;
}

function assistantTurn(text: string, calls: LanguageModelV3ToolCallPart[], reasoning?: Reasoning): AssistantTurn {
  const content: AssistantTurn['content'] = [];
  const unplaced = [...calls];
  for (const part of reasoning && 'parts' in reasoning ? reasoning.parts : [{ type: 'text', text } as const]) {
    if (part.type === 'tool-call') content.push(...unplaced.splice(0, 1).map((call) => ({ ...call, ...part })));
    else if (part.type === 'reasoning' || part.text.trim()) content.push(part);
  }
  content.push(...unplaced);
  if (content.every(({ type }) => type === 'reasoning')) content.push({ type: 'text', text: NOTHING });
  const providerOptions = reasoning && 'fields' in reasoning ? { openaiCompatible: reasoning.fields } : undefined;
  return { role: 'assistant', content, providerOptions };
}

/** Providers check the calls in a conversation's past too, so a bad one goes back in a shape that they accept. */
function toCallPart({ id, name, input, signature }: ToolCall): LanguageModelV3ToolCallPart {
  return {
    type: 'tool-call',
    toolCallId: id,
    toolName: name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
    input: isObject(input) ? input : {},
    ...(signature && { providerOptions: { google: { thoughtSignature: signature } } }),
  };
}
