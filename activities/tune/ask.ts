import { ModelCallFailed, UnusableReply, type ModelClient } from '../../agents/model/client.js';
import { clipped } from '../../dags/guidance.js';
import type { EventBody } from '../../traces/events.js';
import type { ReplyFault } from '../../traces/tune-events.js';
import { haltingFailure } from '../failures.js';
import { withGraderModel } from '../grader-model.js';
import type { Site } from '../site.js';

const KEPT_CHARACTERS = 2000;

type Asked<Answer> = { answer: Answer; fault: null } | { answer: null; fault: ReplyFault };

/** One question, as what it cost and then its event. If the cost limit cuts it short, only what it cost. */
export async function ask<Answer>(
  site: Site,
  question: (client: ModelClient) => Promise<Answer>,
  eventOf: (asked: Asked<Answer>) => EventBody,
): Promise<EventBody[]> {
  const { purse } = site.deps;
  const { result, spent } = await withGraderModel(site, site.settings.model!, async (client) => {
    try {
      return { answer: await question(client), fault: null };
    } catch (error) {
      const fault = faultOf(error);
      if (fault) return { answer: null, fault };
      if (error instanceof ModelCallFailed && purse.spent >= (purse.limit ?? Infinity)) return null;
      throw error;
    }
  });
  if (result) return [...spent, eventOf(result)];
  if (spent.length > 0) return spent;
  throw haltingFailure('run-cost', `the run has spent its $${purse.limit}`);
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
