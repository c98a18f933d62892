import { count, object, objects, overwrite, remove, type Json } from '../json.js';
import { REMOVED_URL, type Format } from './format.js';

const OFFLINE_TOOL = /^(function_?declarations|code_?execution|computer_?use)$/i;

/** Gemini's generateContent. */
export const gemini: Format = {
  provider: 'gemini',

  removeWebAccess(request) {
    removeWebTools(request);
    for (const content of [...objects(request.contents), ...field(request, 'systemInstruction')]) {
      objects(content.parts).forEach(removeFileAddresses);
    }
    // A request to count tokens can wrap a whole request.
    for (const wrapped of field(request, 'generateContentRequest')) gemini.removeWebAccess(wrapped);
  },

  read(event) {
    const stopped = objects(event.candidates).some((candidate) => candidate.finishReason);
    const blocked = Boolean(object(event.promptFeedback).blockReason);
    return {
      id: event.responseId,
      model: event.modelVersion,
      usage: event.usageMetadata,
      finished: stopped || blocked,
    };
  },

  tokens(usage) {
    return {
      inputTokens: count(usage.promptTokenCount) + count(usage.toolUsePromptTokenCount),
      outputTokens: count(usage.candidatesTokenCount) + count(usage.thoughtsTokenCount),
      cachedTokens: count(usage.cachedContentTokenCount),
      cacheWriteTokens: 0,
    };
  },
};

/** Gemini accepts every field in camel case and in snake case. */
function field(holder: Json, name: string): Json[] {
  const snakeCase = name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return [...objects(holder[name]), ...objects(holder[snakeCase])];
}

function removeWebTools(request: Json): void {
  const tools = objects(request.tools)
    .map((tool) => Object.entries(tool).filter(([kind]) => OFFLINE_TOOL.test(kind)))
    .filter((kinds) => kinds.length > 0)
    .map((kinds) => Object.fromEntries(kinds));
  if (tools.length > 0) request.tools = tools;
  else remove(request, 'tools', 'toolConfig', 'tool_config');
}

function removeFileAddresses(part: Json): void {
  const isAddress = (candidate: Json): boolean => field(candidate, 'fileData').length > 0;
  if (isAddress(part)) overwrite(part, { text: REMOVED_URL });
  for (const result of field(part, 'functionResponse')) {
    if (result.parts) result.parts = objects(result.parts).filter((inner) => !isAddress(inner));
  }
}
