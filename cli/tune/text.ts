import { tally } from '../../procedures/tune/repository/conventions.js';
import type { TraceEvent } from '../../traces/events.js';
import { counted, dollars, percent } from '../../traces/figures.js';
import type { TuneResult, TuneStop, VersionResult } from '../../procedures/tune/result.js';
import { oneLine, printable, table } from '../terminal/text.js';

const STOPS: Record<TuneStop, string> = {
  'no-model': 'This is static guidance: no model was asked, and nothing was probed. Refine it with --model.',
  iterations: 'Tuning stopped after its last iteration.',
  unchanged: 'Tuning stopped after two iterations without change.',
  'unusable-replies': "Tuning stopped because the model's replies could not be used. Try a stronger --model.",
  cancelled: 'Tuning was cancelled.',
  unfinished: 'Tuning is unfinished. Carry on with `pawl resume`.',
};

const VERDICTS: Record<VersionResult['verdict'], string> = {
  static: 'static',
  kept: 'kept',
  worse: 'rolled back',
  unjudged: 'not judged, so left out',
};

export function tuneLines({ guidance, version, versions, stop, unusable, usage, model }: TuneResult): string[] {
  const lines = [printable(guidance)];
  if (versions.length > 1) {
    const heading = ['Version', 'Parent', 'Probes', 'Score', "Parent's", 'Verdict'];
    lines.push(...table([heading, ...versions.slice(1).map(versionRow)]), '');
  }
  if (unusable.length > 0) {
    const reasons = tally(unusable.map(({ reason }) => reason)).map(([reason, count]) => `${count} ${reason}`);
    const { step, message } = unusable.at(-1)!;
    lines.push(`No usable reply in ${counted(unusable.length, 'step')}: ${reasons.join(', ')}.`);
    lines.push(`  The last (${step}): ${oneLine(message, 200)}`);
  }
  const cost = usage.cost === null ? 'cost unknown' : dollars(usage.cost);
  const spending = model === null ? '' : ` ${counted(usage.steps!, 'call')} to ${oneLine(model)}, ${cost}.`;
  const name = `Version ${version}${version === 0 && model !== null ? ', the static one' : ''}`;
  return [...lines, STOPS[stop], `${name}, ${counted(guidance.length, 'character')}.${spending}`];
}

function versionRow({ version, parent, probes, score, parentScore, verdict }: VersionResult): string[] {
  return [String(version), String(parent), String(probes), percent(score), percent(parentScore), VERDICTS[verdict]];
}

export function progressOf(event: TraceEvent): string | null {
  const news = newsOf(event);
  return news && 'iteration' in event ? `iteration ${event.iteration}: ${news}` : null;
}

function newsOf(event: TraceEvent): string | null {
  switch (event.type) {
    case 'tune-probes':
      return event.fault?.message ?? `wrote ${counted(event.probes.length, 'probe')}`;
    case 'tune-attempt':
    case 'tune-diagnosis':
      return event.fault?.message ?? null;
    case 'tune-grade':
      return event.fault?.message ?? `graded probe ${event.probe + 1} under version ${event.version}`;
    case 'tune-verdict':
      return `version ${event.version} is ${VERDICTS[event.verdict]}`;
    case 'tune-revision': {
      const applied = event.edits.filter(({ outcome }) => outcome === 'applied');
      return event.guidance ? `made a version with ${counted(applied.length, 'edit')}` : 'no change';
    }
    default:
      return null;
  }
}
