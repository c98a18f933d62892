import { beforeFirstFence, leaksGold } from '../../agents/feedback/leak.js';
import { paragraphs } from '../../agents/feedback/markdown.js';
import { ASK_AGAIN, question, reviewSection, SYSTEM } from '../../agents/feedback/reviewers.js';
import type { Dossier, Reviewer, Withheld } from '../../agents/feedback/reviewers.js';
import { ModelCallFailed, UnusableReply, type ModelClient } from '../../agents/model/client.js';
import { hasPrice } from '../../sandbox/gateway/prices.js';
import type { ModelCall } from '../../sandbox/gateway/types.js';
import type { EventOf } from '../../traces/events.js';
import { haltingFailure, lastingFailure } from '../failures.js';
import { withModel } from '../model-calls.js';
import type { Site } from '../site.js';
import { patchesOf } from './dossier.js';

/** The client makes three calls at most for each, so two reviewers make a dozen. */
const TRIES = 2;
/** Enough for a model that reasons before it answers. */
const MAX_TOKENS = 4096;
const WHY: Record<Withheld, string> = {
  unusable: 'the model gave no usable reply',
  leaked: 'the reply copied from gold',
};

/** Asks the feedback model, once for each reviewer, within the run's budget. */
export async function review(
  site: Site,
  reviewers: Reviewer[],
  dossier: Dossier,
  signal: AbortSignal,
): Promise<{ sections: string[]; calls: EventOf<'grader-call'>[] }> {
  const { hostEnv, purse, log, onProgress } = site.deps;
  const { prices } = site.settings;
  const model = site.settings.feedbackModel!;
  if (purse.limit !== null && !(await hasPrice(model, prices)))
    throw lastingFailure(
      `the price of ${model} is unknown, so a cost limit cannot be kept. Start a run with --prices FILE`,
    );

  const calls: EventOf<'grader-call'>[] = [];
  const onCall = (call: ModelCall): void => {
    purse.spent += call.cost ?? 0;
    calls.push({ type: 'grader-call', ...call, model: call.model.slice(0, 200), id: call.id?.slice(0, 200) ?? null });
  };
  const canPay = (): boolean => purse.spent < (purse.limit ?? Infinity);
  const admit = (): Promise<boolean> => site.fence().then(canPay);
  const onHold = (reason: string | null): void => {
    if (reason !== null) onProgress(`${site.task.id}: waiting for the feedback model: ${reason}`);
  };

  const sections: string[] = [];
  try {
    await withModel({ model, hostEnv, prices, onCall, admit, onHold }, async (client) => {
      for (const reviewer of reviewers) {
        const gold = reviewer === 'expert' ? [...(await patchesOf(site)).values()] : [];
        const answer = await ask(client, reviewer, question(reviewer, dossier), gold, signal);
        sections.push(reviewSection(reviewer, answer));
        if ('text' in answer) continue;
        const message = `${reviewer} feedback is withheld: ${WHY[answer.withheld]}`;
        log.warn({ trial: site.address, model, reason: answer.withheld }, message);
        onProgress(`${site.task.id}: ${message}`);
      }
    });
  } catch (error) {
    if (!(error instanceof ModelCallFailed)) throw error;
    if (!canPay()) throw haltingFailure('run-cost', `the run has spent its $${purse.limit}`);
    await site.fence();
    throw lastingFailure(`no feedback could be written: ${error.message}`);
  }
  return { sections, calls };
}

async function ask(
  client: ModelClient,
  reviewer: Reviewer,
  prompt: string,
  gold: string[],
  signal: AbortSignal,
): Promise<{ text: string } | { withheld: Withheld }> {
  let withheld: Withheld | undefined;
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      const request = { system: SYSTEM[reviewer], prompt: paragraphs(prompt, withheld && ASK_AGAIN[withheld]) };
      const text = beforeFirstFence(await client.text({ ...request, maxTokens: MAX_TOKENS, signal }));
      if (text !== '' && !leaksGold(text, gold)) return { text };
      withheld = text === '' ? 'unusable' : 'leaked';
    }
  } catch (error) {
    if (!(error instanceof UnusableReply)) throw error;
    withheld = 'unusable';
  }
  return { withheld: withheld! };
}
