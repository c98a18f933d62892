import { isObject, objects, remove, type Json } from '../json.js';
import type { ModelCall, Provider } from '../types.js';

export interface Tokens extends Pick<ModelCall, 'inputTokens' | 'outputTokens' | 'cachedTokens' | 'cacheWriteTokens'> {
  /** The part of the cache writes that is kept for an hour, which costs more. */
  hourCacheWriteTokens?: number;
}

/** A part of a call that has a context of its own, and may have a model of its own. */
export interface Part {
  /** Empty where the provider names none. */
  model: string;
  /** Whether the part wrote the answer, rather than advice or a summary on the way to it. */
  answers: boolean;
  /** In the provider's own terms. */
  usage: Json;
}

/** What one event of a stream, or one whole answer, says about its call. */
export interface Reading {
  id?: unknown;
  model?: unknown;
  /** Totals so far, in the provider's own terms. */
  usage?: unknown;
  /** The model has finished, though usage may follow. */
  finished?: boolean;
  /** Nothing follows, so a client may take this for the end. */
  last?: boolean;
}

/** One wire format. Its methods change a request in place. */
export interface Format {
  provider: Provider;
  /** Sees to it that the answer reports its usage. Returns a test for the events that the client did not ask for. */
  ensureUsage?(request: Json): ((event: Json) => boolean) | undefined;
  /** Removes every way to make the provider search or fetch. */
  removeWebAccess(request: Json): void;
  read(event: Json): Reading;
  /** The parts that a call's usage lists, in order. Where there are any, they hold all of it. */
  parts?(usage: Json): Part[];
  tokens(usage: Json): Tokens;
}

/** Stands in for an image or a file that was given by its address. */
export const REMOVED_URL = '[A URL was removed here: this sandbox has no web access.]';

export function isRemote(url: unknown): boolean {
  return typeof url === 'string' && !url.startsWith('data:');
}

/** Keeps some of a request's tools, and drops the settings that are invalid without the others. */
export function keepTools(request: Json, keep: (tool: Json) => boolean): void {
  const tools = objects(request.tools);
  const removed = tools.filter((tool) => !keep(tool));
  if (removed.length === 0) return;
  request.tools = tools.filter(keep);
  const choice = request.tool_choice;
  if (removed.length === tools.length) remove(request, 'tools', 'tool_choice', 'parallel_tool_calls');
  else if (isObject(choice) && removed.some((tool) => chooses(choice, tool))) remove(request, 'tool_choice');
}

function chooses(choice: Json, tool: Json): boolean {
  if (choice.type === 'tool') return choice.name === tool.name;
  return [choice, ...objects(choice.tools)].some(({ type }) => type === tool.type);
}
