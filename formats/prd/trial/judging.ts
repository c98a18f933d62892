import type { ModelClient } from '../../../agents/model/client.js';
import type { Judgment } from '../grading/judge.js';
import type { EventBody, EventOf } from '../../../traces/events.js';
import { withGraderModel } from '../../../activities/model/grader-model.js';
import { checkDisk } from '../../../activities/trial/outages.js';
import type { TrialContext } from '../../../activities/trial/context.js';

/** One pass at one criterion. */
export interface CriterionPass {
  criterion: number;
  pass: number;
}

export interface Judged {
  result: Judgment;
  spent: EventOf<'grader-calls'>[];
}

/** Lends `judge` the model, if there is one, and gives its judgment only if nothing of Pawl's spoilt it. */
export async function judgeWith(
  context: TrialContext,
  model: string | null | undefined,
  signal: AbortSignal,
  judge: (client: ModelClient | null) => Promise<Judgment>,
): Promise<Judged> {
  const soundly = async (client: ModelClient | null): Promise<Judgment> => {
    const judgment = await judge(client);
    // A command that was cut off, or that met a full disk, has not failed.
    signal.throwIfAborted();
    checkDisk(context.deps.run.path);
    return judgment;
  };
  return model ? withGraderModel(context, model, soundly) : { result: await soundly(null), spent: [] };
}

/** What it cost, and the score with its reasons. `evidence` is the file that holds them. */
export async function eventsOf(
  { store }: TrialContext,
  step: CriterionPass,
  { result, spent }: Judged,
  evidence: string,
): Promise<EventBody[]> {
  const transcript = result.transcript && (await store.blobs.putJson(result.transcript));
  return [...spent, { type: 'judge-scored', ...step, ...result, evidence, transcript }];
}
