import type { JSONObject, LanguageModelV3Content } from '@ai-sdk/provider';
import { object, objects } from '../../sandbox/gateway/json.js';
import type { Reasoning, ReplyPart } from './types.js';

/** Those of DeepSeek, vLLM, OpenRouter and LiteLLM. Each goes back under its own name, since a server may refuse another. */
const CHAT_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details', 'thinking_blocks'];

/** The reasoning of a reply, from the SDK's reading of it and from its body. The SDK drops most of a chat message's. */
export function readReasoning(content: readonly LanguageModelV3Content[], body: unknown): Reasoning | undefined {
  const [choice] = objects(object(body).choices);
  if (choice) {
    const message = Object.entries(object(choice.message));
    const fields = message.filter(([name, value]) => CHAT_FIELDS.includes(name) && value !== null);
    return fields.length > 0 ? { fields: Object.fromEntries(fields) as JSONObject } : undefined;
  }
  const parts = content.flatMap(toReplyPart);
  const hasReasoning = parts.some(
    (part) => part.type === 'reasoning' || part.providerOptions?.google?.thoughtSignature,
  );
  return hasReasoning ? { parts } : undefined;
}

function toReplyPart(part: LanguageModelV3Content): ReplyPart[] {
  const signed = part.providerMetadata && { providerOptions: part.providerMetadata };
  if (part.type === 'tool-call') return [{ type: part.type, ...signed }];
  return part.type === 'text' || part.type === 'reasoning' ? [{ type: part.type, text: part.text, ...signed }] : [];
}
