import type { GiveUpReason } from '../../dags/steps.js';
import { isObject } from '../../sandbox/gateway/json.js';
import type { AgentAct } from '../agent.js';
import { callKey } from '../call-key.js';
import { ModelCallFailed, type Message, type ModelClient, type Reply } from '../model/client.js';
import { jsonSchemaOf } from '../model/schema.js';
import type { RequirementAttempt } from './attempt.js';
import { clipOutput, failure } from './command.js';
import { afterOverflow } from './prompts.js';
import { runTool, AGENT_TOOLS } from './tools.js';

export interface ModelChannel {
  client: Pick<ModelClient, 'reply' | 'json'>;
  emit: (act: AgentAct) => void;
}

export type AttemptEnding = 'met' | GiveUpReason;

export const MAX_TURNS = 60;
/** Replies in a row that hold no valid call. */
const MAX_POOR_REPLIES = 4;
const REPEATS = { warn: 3, stop: 5 };
const CALLS_RECALLED = 4;

const OFFERED = AGENT_TOOLS.map(({ name, description, input }) => ({
  name,
  description,
  parameters: jsonSchemaOf(input),
}));

/** Runs the model until the requirement is met, or must be given up. */
export async function converse(
  channel: ModelChannel,
  attempt: RequirementAttempt,
  opening: string,
): Promise<AttemptEnding> {
  const { client, emit } = channel;
  const { system } = attempt;
  const begin = (prompt: string): Message[] => {
    emit({ type: 'context', system, prompt, tools: OFFERED });
    return [{ role: 'user', text: prompt }];
  };
  let messages = begin(opening);
  let lastCalls: string[] = [];
  let poorReplies = 0;
  let streak = { key: '', length: 0 };

  for (let turn = 1; turn <= MAX_TURNS; turn++) {
    const reply = await client.reply({ system, messages, tools: AGENT_TOOLS }).catch(nullOnOverflow);
    if (!reply) {
      if (messages.length === 1 && lastCalls.length === 0) return 'context';
      // If even a fresh context is too long, it goes without the last calls.
      if (messages.length === 1) lastCalls = [];
      emit({ type: 'compaction' });
      messages = begin(afterOverflow(opening, attempt.state(), lastCalls));
      continue;
    }
    messages.push({ role: 'assistant', ...reply });
    emitReply(channel, reply);

    for (const call of reply.toolCalls) {
      const key = callKey(call.name, call.input);
      streak = { key, length: key === streak.key ? streak.length + 1 : 1 };
      const { text, failed } = call.problem === null ? await runTool(attempt, call) : failure(call.problem);
      const output = streak.length < REPEATS.warn ? text : `${text}\n\nYou keep making this call. Do something else.`;
      messages.push({ role: 'tool', callId: call.id, text: output, isError: failed });
      emit({ type: 'tool-result', id: call.id, output, failed, valid: call.problem === null });
      lastCalls = [...lastCalls, `${clipOutput(key, 200)}\n${clipOutput(text, 400)}`].slice(-CALLS_RECALLED);
    }

    if (reply.toolCalls.length === 0 && reply.text.trim() && !reply.truncated) attempt.noteFinalReply();
    if (attempt.ending) return attempt.ending;
    poorReplies = reply.toolCalls.some(({ problem }) => problem === null) ? 0 : poorReplies + 1;
    if (poorReplies === MAX_POOR_REPLIES) return faultOf(reply, messages);
    if (streak.length >= REPEATS.stop) return 'repeated';
    if (reply.toolCalls.length === 0) {
      const text = `${reply.truncated ? 'Your reply was cut off. Be brief, and call' : 'Call'} a tool. ${attempt.state()}`;
      messages.push({ role: 'user', text });
      emit({ type: 'reminder', text });
    }
  }
  return 'turns';
}

function nullOnOverflow(error: unknown): null {
  if (error instanceof ModelCallFailed && error.contextOverflow) return null;
  throw error;
}

function emitReply({ emit }: ModelChannel, { id, text, toolCalls }: Reply): void {
  const response = id ?? undefined;
  if (text || toolCalls.length === 0) emit({ type: 'message', text, response });
  for (const { id, name, input } of toolCalls) {
    emit({ type: 'tool-call', id, name, input: isObject(input) ? input : { malformed: input }, response });
  }
}

/** What is wrong with a reply that holds no valid call. */
function faultOf({ text, toolCalls }: Reply, messages: readonly Message[]): GiveUpReason {
  if (toolCalls.length > 0) return 'malformed';
  if (!text.trim()) return 'empty';
  const alike = messages.filter((message) => message.role === 'assistant' && message.text === text);
  return alike.length >= REPEATS.warn ? 'repeated' : 'no-call';
}
