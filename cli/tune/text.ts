import { VERDICTS_IN_WORDS } from '../../engine/procedures.js';
import { counted, dollars, percent, oneLine, printable } from '../../engine/text.js';
import type { TuneResult, TuneStop, VersionResult } from '../../procedures/tune/result.js';
import { table } from '../terminal/text.js';

const STOPS: Record<TuneStop, string> = {
  'no-model': 'This is static guidance: no model was asked, and nothing was probed. Refine it with --model.',
  iterations: 'Tuning stopped after its last iteration.',
  unchanged: 'Tuning stopped after two iterations without change.',
  'unusable-replies': "Tuning stopped because the model's replies could not be used. Try a stronger --model.",
  cancelled: 'Tuning was cancelled.',
  unfinished: 'Tuning is unfinished. Carry on with `pawl resume`.',
};

export function tuneLines({ guidance, version, versions, stop, unusable, usage, model }: TuneResult): string[] {
  const lines = [printable(guidance)];
  if (versions.length > 1) {
    const heading = ['Version', 'Parent', 'Probes', 'Score', "Parent's", 'Verdict'];
    lines.push(...table([heading, ...versions.slice(1).map(versionRow)]), '');
  }
  if (unusable.length > 0) {
    const reasons = [...new Set(unusable.map(({ reason }) => reason))]
      .map((reason) => ({ reason, count: unusable.filter((step) => step.reason === reason).length }))
      .sort((a, b) => b.count - a.count)
      .map(({ reason, count }) => `${count} ${reason}`);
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
  return [
    String(version),
    String(parent),
    String(probes),
    percent(score),
    percent(parentScore),
    VERDICTS_IN_WORDS[verdict],
  ];
}
