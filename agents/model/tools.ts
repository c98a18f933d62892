import { randomUUID } from 'node:crypto';
import type { LanguageModelV3FunctionTool, LanguageModelV3ToolCall } from '@ai-sdk/provider';
import { checkSchema, jsonSchemaOf, checkJson } from './schema.js';
import type { Tool, ToolCall } from './types.js';

export function describeTool({ name, description, input }: Tool): LanguageModelV3FunctionTool {
  return { type: 'function', name, description, inputSchema: jsonSchemaOf(input) };
}

/** A bad call is the model's to mend, so it is described and not thrown. */
export function readToolCall(call: LanguageModelV3ToolCall, tools: readonly Tool[]): ToolCall {
  const { toolCallId, toolName: name, input: written, providerMetadata = {} } = call;
  const signature = Object.values(providerMetadata).find((data) => data.thoughtSignature)?.thoughtSignature;
  const head = { id: toolCallId || randomUUID(), name, ...(typeof signature === 'string' && { signature }) };
  // Some servers send nothing at all for a tool without arguments.
  const parsed = checkJson(written.trim() || '{}');
  const input = 'value' in parsed ? parsed.value : written;

  const tool = tools.find((offered) => offered.name === name);
  if (!tool) {
    const advice = tools.length > 0 ? `Call one of: ${tools.map(({ name }) => name).join(', ')}.` : 'Answer in text.';
    return { ...head, input, problem: `There is no tool named ${JSON.stringify(name)}. ${advice}` };
  }
  const checked = 'value' in parsed ? checkSchema(input, tool.input) : parsed;
  if ('value' in checked) return { ...head, input: checked.value, problem: null };
  const advice = `Call ${name} again, with one JSON object that fits its schema as the arguments.`;
  return { ...head, input, problem: `${checked.problem}\n${advice}` };
}
