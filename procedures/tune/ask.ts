import { ModelCallFailed, UnusableReply, type ModelClient } from '../../agents/model/client.js';
import type { EventBody } from '../../traces/events.js';
import { clipped } from '../../traces/printable.js';
import type { ReplyFault } from './events.js';
import { haltingFailure } from '../../activities/trial/failures.js';
import { withGraderModel } from '../../activities/model/grader-model.js';
import type { TrialContext } from '../../activities/trial/context.js';

const KEPT_CHARACTERS = 2000;

type Asked<Answer> = { answer: Answer; fault: null } | { answer: null; fault: ReplyFault };

/** One question, as what it cost and then its event. If the cost limit cuts it short, only what it cost. */
export async function ask<Answer>(
  context: TrialContext,
  question: (client: ModelClient) => Promise<Answer>,
  eventOf: (asked: Asked<Answer>) => EventBody,
): Promise<EventBody[]> {
  const { runCost } = context.deps;
  const { result, spent } = await withGraderModel(context, context.settings.model!, async (client) => {
    try {
      return { answer: await question(client), fault: null };
    } catch (error) {
      const fault = faultOf(error);
      if (fault) return { answer: null, fault };
      if (error instanceof ModelCallFailed && runCost.spent >= (runCost.limit ?? Infinity)) return null;
      throw error;
    }
  });
  if (result) return [...spent, eventOf(result)];
  if (spent.length > 0) return spent;
  throw haltingFailure('run-cost', `the run has spent its $${runCost.limit}`);
}

/** `null` unless asking again would only end the same way. */
function faultOf(error: unknown): ReplyFault | null {
  const kept = (text: string): string => clipped(text, KEPT_CHARACTERS);
  if (error instanceof UnusableReply)
    return { reason: error.reason, message: kept(error.message), reply: kept(error.lastReply) };
  if (error instanceof ModelCallFailed && error.contextOverflow)
    return { reason: 'too-long', message: error.message, reply: '' };
  return null;
}
