import type { JSONObject, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { z } from 'zod';

export interface MessageImage {
  /** Such as `image/png`. */
  mediaType: string;
  base64: string;
}

export interface Tool {
  name: string;
  description: string;
  /** The schema of an object. */
  input: z.ZodType;
}

export interface ToolCall {
  id: string;
  name: string;
  /** What the tool's schema gave. With a `problem`, what the model wrote. */
  input: unknown;
  /** Why the call must not be run, in words for the model: send it as the call's result. */
  problem: string | null;
  /** Gemini signs its calls, and wants the signature back. */
  signature?: string;
}

/** A piece of a reply, with what its provider signed or encrypted. */
export type ReplyPart = { providerOptions?: SharedV3ProviderOptions } & (
  { type: 'text' | 'reasoning'; text: string } | { type: 'tool-call' }
);

/** A model's reasoning, which its provider wants back unchanged. It is plain JSON, so a stored conversation keeps it. */
export type Reasoning =
  /** The whole reply in order, since reasoning belongs to what follows it. Its calls stand for those of the message. */
  | { parts: ReplyPart[] }
  /** Under Chat Completions, reasoning is in fields of the message. */
  | { fields: JSONObject };

export type Message =
  | { role: 'user'; text: string; images?: readonly MessageImage[] }
  | { role: 'assistant'; text: string; toolCalls?: readonly ToolCall[]; reasoning?: Reasoning }
  | { role: 'tool'; callId: string; text: string; isError?: boolean };

/** One turn of the assistant. `{ role: 'assistant', ...reply }` is a message. */
export interface Reply {
  /** The provider's id for its response, as in the gateway's `ModelCall`. */
  id: string | null;
  text: string;
  toolCalls: ToolCall[];
  reasoning?: Reasoning;
  /** The model ran out of tokens before it had finished. */
  truncated: boolean;
}

interface Request {
  system: string;
  maxTokens?: number;
  signal?: AbortSignal;
}

export interface ReplyRequest extends Request {
  messages: readonly Message[];
  tools?: readonly Tool[];
}

export interface TextRequest extends Request {
  prompt: string;
}

export interface JsonRequest<T> extends TextRequest {
  schema: z.ZodType<T>;
}

/** A value, or what to tell the model is wrong. */
export type Checked<T> = { value: T } | { problem: string };
