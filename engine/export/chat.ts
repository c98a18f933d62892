import type { OfferedTool } from '../../agents/agent.js';

interface ChatCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

type Part = { type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } };

export type ChatMessage =
  | { role: 'user'; content: string | Part[] }
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; tool_calls?: ChatCall[] }
  | { role: 'tool'; tool_call_id: string; content: string };

/** One line of an export, as OpenAI's Chat Completions has it. Some tools refuse any other key. */
export interface Chat {
  messages: ChatMessage[];
  tools?: { type: 'function'; function: OfferedTool }[];
}

export interface Choice {
  resolved?: boolean;
  validCalls?: boolean;
  agreeing?: boolean;
}

/** A conversation with its place in the run, or a part of the run that was left out. */
export type Found = { source: string; chat: Chat } | { leftOut: string };

export const NOT_ALL_VALID = { leftOut: 'conversations with a call that is not known to be valid' };

export function assistantMessage(
  content: string,
  calls: readonly { id: string; name: string; input: unknown }[],
): ChatMessage {
  const chatCalls = calls.map(({ id, name, input }): ChatCall => {
    return { id, type: 'function', function: { name, arguments: JSON.stringify(input ?? {}) } };
  });
  return { role: 'assistant', content, ...(calls.length > 0 && { tool_calls: chatCalls }) };
}

export function chatOf(messages: ChatMessage[], tools: readonly OfferedTool[] = []): Chat {
  const offered = tools.map((tool) => ({ type: 'function' as const, function: tool }));
  return { messages, ...(tools.length > 0 && { tools: offered }) };
}
