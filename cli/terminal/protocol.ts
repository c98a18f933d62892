import { counted, percent, oneLine, feedbackLabel, loopLabel, isPlainLoop } from '../../engine/text.js';
import type { RunResult } from '../../traces/results/run-result.js';

/** What sets a run apart from the paper's protocol; nothing for a blind run of a plain loop. */
export function protocolLines({ trials, summary }: RunResult): string[] {
  const [trial] = trials;
  if (!trial || (trial.protocol === 'blind' && isPlainLoop(trial.loop))) return [];
  const { replay, feedback, ratchet } = trial;
  const rollbacks = trials.reduce((total, { metrics }) => total + metrics.rollbacks, 0);
  const facts = [
    replay ? `static replay of ${oneLine(replay.run)} (agent ${oneLine(replay.agent)})` : `loop ${loopLabel(trial)}`,
    feedback.length > 0 && `feedback ${feedbackLabel(feedback)}`,
    ratchet && counted(rollbacks, 'rollback'),
  ].filter((fact) => fact !== false);
  const { mrr, recall } = summary.feedback;
  const whose = replay ? ', counting a turn at which the recorded agent passed' : '';
  return [
    `Protocol: ${[trial.protocol, ...facts].join(' · ')}`,
    ...((replay || feedback.length > 0) && mrr !== null
      ? [`MRR ${mrr.toFixed(2)}, recall ${percent(recall)}${whose}.`]
      : []),
  ];
}
