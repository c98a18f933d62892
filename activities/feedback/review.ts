import { beforeFirstFence, leaksGold } from '../../agents/feedback/leak.js';
import { paragraphs } from '../../agents/feedback/markdown.js';
import { ASK_AGAIN, reviewPrompt, reviewSection, REVIEWER_PROMPTS } from '../../agents/feedback/reviewers.js';
import type { Dossier, Reviewer, Withheld } from '../../agents/feedback/reviewers.js';
import { UnusableReply, type ModelClient } from '../../agents/model/client.js';
import type { EventOf } from '../../traces/events.js';
import { withGraderModel } from '../model/grader-model.js';
import type { TrialContext } from '../trial/context.js';
import { patchesOf } from './dossier.js';

/** The client makes three calls at most for each. */
const TRIES = 2;
/** Enough for a model that reasons before it answers. */
const MAX_TOKENS = 4096;
const WHY: Record<Withheld, string> = {
  unusable: 'the model gave no usable reply',
  leaked: 'the reply copied from gold',
};

/** Asks the feedback model, once for each reviewer, within the run's budget. */
export async function review(
  context: TrialContext,
  reviewers: Reviewer[],
  dossier: Dossier,
  signal: AbortSignal,
): Promise<{ sections: string[]; calls: EventOf<'grader-calls'>[] }> {
  const { log, onProgress } = context.deps;
  const model = context.settings.feedbackModel!;
  const sections: string[] = [];
  const { spent: calls } = await withGraderModel(context, model, async (client) => {
    for (const reviewer of reviewers) {
      const gold = reviewer === 'expert' ? [...(await patchesOf(context)).values()] : [];
      const answer = await ask(client, reviewer, reviewPrompt(reviewer, dossier), gold, signal);
      sections.push(reviewSection(reviewer, answer));
      if ('text' in answer) continue;
      const message = `${reviewer} feedback is withheld: ${WHY[answer.withheld]}`;
      log.warn({ trial: context.address, model, reason: answer.withheld }, message);
      onProgress(`${context.task.id}: ${message}`);
    }
  });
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
      const request = {
        system: REVIEWER_PROMPTS[reviewer],
        prompt: paragraphs(prompt, withheld && ASK_AGAIN[withheld]),
      };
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
