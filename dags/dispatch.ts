import type { Graph } from './graph.js';
import type { Standing } from './standing.js';
import type { JobVerdict } from './steps.js';
import { reasonToGiveUp, type Limits, type Outlook } from './stop-rules.js';

export type Progress = 'open' | 'finished' | 'given-up';

/** The open nodes that nothing holds back, prerequisites first. `holdsBack` is asked of a node that was given up. */
export function readyNodes(
  graph: Graph,
  progressOf: (node: number) => Progress,
  holdsBack: (node: number) => boolean,
): number[] {
  const cleared = new Uint8Array(graph.needs.length);
  const ready: number[] = [];
  for (const { units, needs } of graph.groups) {
    if (!needs.every((need) => cleared[need])) continue;
    for (const node of units) {
      const progress = progressOf(node);
      if (progress === 'open') ready.push(node);
      else if (progress === 'finished' || !holdsBack(node)) cleared[node] = 1;
    }
  }
  return ready;
}

/** A conflict is no try: it is not the agent's fault, and each takes another merge, of which there are only so many. */
export function triesIn(verdicts: readonly JobVerdict[]): number {
  return verdicts.filter((verdict) => verdict !== 'conflict').length;
}

/** Why a unit whose jobs ended so gets no more; `null` if it does. */
export function whyGivenUp(verdicts: readonly JobVerdict[], limits: Limits): Outlook['givenUp'] {
  const idleTries = verdicts.length - 1 - verdicts.findLastIndex((verdict) => verdict !== 'idle');
  return reasonToGiveUp(triesIn(verdicts), idleTries, limits);
}

/** The agents' times add up, so the next gets an equal share of what no other may use. `ready` units wait for one. */
export function jobAllowanceMs({ agentMs, jobs }: Standing, limits: Limits, agents: number, ready: number): number {
  const working = jobs.filter(({ stage }) => stage === 'working');
  const promisedMs = working.reduce((sum, { allowanceMs }) => sum + allowanceMs, 0);
  // Work that waits to be merged may make more units ready, and those need time too.
  const sharers = Math.max(1, Math.min(agents - working.length, working.length < jobs.length ? Infinity : ready));
  return Math.min(Math.ceil((limits.agentTimeMs - agentMs - promisedMs) / sharers), limits.roundTimeMs ?? Infinity);
}

/** How a parallel loop tells which units are ready. */
export interface Routing {
  /** Whether the agent's plan orders the units and its claims finish them. Otherwise the task's graph and tests do. */
  byPlan: boolean;
  /** With feedback, a claimed unit whose released tests fail is not finished. */
  hasFeedback: boolean;
}
