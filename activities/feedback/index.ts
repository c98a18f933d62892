import type { EventOf } from '../../traces/events.js';
import type { Site } from '../site.js';

export interface Feedback {
  /** Markdown, under headings of the second level; empty if there is nothing to tell. */
  text: string;
  /** What the feedback model cost. A dozen at most. */
  calls: EventOf<'grader-call'>[];
}

/** What the agent is told of the newest checkpoint. With a unit, it is for the worker who has that unit. */
export function feedbackFor(site: Site, signal: AbortSignal, unit?: string): Promise<Feedback> {
  return Promise.resolve({ text: '', calls: [] });
}
