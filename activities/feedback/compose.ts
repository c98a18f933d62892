import { paragraphs } from '../../agents/feedback/markdown.js';
import { report, type Shown } from '../../agents/feedback/report.js';
import type { EventOf } from '../../traces/events.js';
import type { TrialContext } from '../trial/context.js';
import { releasedUnits } from './released.js';
import { addTestOutput } from './test-output.js';
import { visibleChecks } from './visible-checks.js';

export interface Feedback {
  /** Markdown, under headings of the second level; empty if there is nothing to tell. */
  text: string;
  /** What the feedback model cost. */
  calls: EventOf<'grader-calls'>[];
}

export async function composeFeedback(context: TrialContext, signal: AbortSignal, unit?: string): Promise<Feedback> {
  if (context.hooks.feedback) return { text: context.hooks.feedback(), calls: [] };
  const tiers = new Set(context.settings.feedback);
  if (tiers.size === 0 || !context.record.line.head) return { text: '', calls: [] };
  const reviewers = (['novice', 'expert'] as const).filter((tier) => tiers.has(tier));
  const shown: Shown = {
    status: tiers.has('status'),
    compile: tiers.has('compile'),
    tests: tiers.has('tests') ? 'all' : tiers.has('tests-partial') ? 'some' : 'none',
  };

  const released = releasedUnits(context, shown.tests, unit);
  await addTestOutput(context, released, shown.tests, signal);
  const wanted = { build: shown.compile || reviewers.length > 0, lint: tiers.has('lint') && unit === undefined };
  const findings = { units: released.map(({ finding }) => finding), ...(await visibleChecks(context, wanted, signal)) };
  const text = report(findings, shown);

  const failing = released.filter(({ finding }) => finding.state !== 'passing');
  if (reviewers.length === 0 || failing.length === 0) return { text, calls: [] };
  // The model client takes long to load, and most runs never need it.
  const [{ dossierOf }, { review }] = await Promise.all([import('./dossier.js'), import('./review.js')]);
  const dossier = await dossierOf(context, failing, report(findings, { ...shown, status: true, compile: true }));
  const { sections, calls } = await review(context, reviewers, dossier, signal);
  return { text: paragraphs(text, ...sections), calls };
}
