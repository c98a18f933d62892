import type { OfferedTool } from '../../agents/agent.js';
import type { Message } from '../../agents/model/types.js';
import { isObject } from '../../sandbox/gateway/json.js';
import { judgings } from '../../procedures/judge/result.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { assistantMessage, chatOf, NOT_ALL_VALID, type ChatMessage, type Choice, type Found } from './chat.js';

interface Transcript {
  system: string;
  messages: Message[];
  tools?: OfferedTool[];
}

/** The chosen conversations of a run of `pawl judge`: one for each time that a model judged a criterion. */
export async function* fromJudging(run: RunFolder, record: TrialRecord, choice: Choice): AsyncGenerator<Found> {
  for (const { metric, score, label, transcript } of judgings(record)) {
    if (score === null) yield { leftOut: 'judgings that gave no score' };
    else if (transcript === null) yield { leftOut: 'judgings that needed no model' };
    else if (choice.agreeing && label === null) yield { leftOut: 'judgings that have no label' };
    else if (choice.agreeing && label !== score) yield { leftOut: 'judgings that differ from their label' };
    else {
      const { system, messages, tools } = await run.store.blobs.getJson<Transcript>(transcript);
      const calls = messages.flatMap((message) => (message.role === 'assistant' && message.toolCalls) || []);
      const chat = chatOf([{ role: 'system', content: system }, ...messages.map(chatMessage)], tools);
      yield choice.validCalls && calls.some(({ problem }) => problem) ? NOT_ALL_VALID : { source: metric, chat };
    }
  }
}

function chatMessage(message: Message): ChatMessage {
  const { text } = message;
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: text };
  if (message.role === 'assistant') {
    const calls = (message.toolCalls ?? []).map((call) =>
      isObject(call.input) ? call : { ...call, input: { malformed: call.input } },
    );
    return assistantMessage(text, calls);
  }
  const images = (message.images ?? []).map(
    ({ mediaType, base64 }) =>
      ({ type: 'image_url', image_url: { url: `data:${mediaType};base64,${base64}` } }) as const,
  );
  return { role: 'user', content: images.length > 0 ? [{ type: 'text', text }, ...images] : text };
}
