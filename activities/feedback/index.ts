import type { TrialContext } from '../trial/context.js';
import type { Feedback } from './compose.js';

/** What the agent is told of the newest checkpoint. With a unit, it is for the agent that has that unit. */
export async function feedbackFor(context: TrialContext, signal: AbortSignal, unit?: string): Promise<Feedback> {
  return (await import('./compose.js')).composeFeedback(context, signal, unit);
}
