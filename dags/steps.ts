import type { Spending } from './spending.js';

/** `finished` ends a procedure, such as an audit, which has no agent. */
export const STOPS = [
  'claimed',
  'resolved',
  'time',
  'budget',
  'stalled',
  'rounds',
  'cancelled',
  'error',
  'finished',
] as const;
export type Stop = (typeof STOPS)[number];

export const TRIGGERS = ['start', 'timed', 'commit', 'round-end'] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** What came of a parallel agent's round: merged, nothing to merge, or sent back by a conflict, a gate or the ratchet. */
export const JOB_VERDICTS = ['kept', 'idle', 'conflict', 'refused', 'regressed'] as const;
export type JobVerdict = (typeof JOB_VERDICTS)[number];

/** Why an agent left a requirement, or its plan, undone. docs/agents/test-first-agent.md explains each. */
export const GIVE_UP_REASONS = [
  'empty',
  'malformed',
  'repeated',
  'no-call',
  'turns',
  'context',
  'corrections',
] as const;
export type GiveUpReason = (typeof GIVE_UP_REASONS)[number];

/** The part of each trace event that decisions depend on. It is small, so that it can pass through a workflow. */
export type Step =
  | { type: 'started'; unclaimed: number }
  | { type: 'assigned'; worker: string }
  | { type: 'prepared' }
  | { type: 'round-started'; round: number }
  | { type: 'ran'; roundMs: number }
  | { type: 'claimed'; unclaimed: number }
  | { type: 'planned' | 'plan-fault' | 'session' | 'tool-calls' | 'compacted' | 'gave-up' | 'provider-wait' }
  | { type: 'model-call'; inputTokens: number; outputTokens: number; cost: number | null }
  | { type: 'grader-calls'; cost: number }
  | { type: 'feedback'; round: number }
  | { type: 'rolled-back'; checkpoint: number; content: string; unclaimed: number }
  | { type: 'adopted'; content: string; unclaimed: number }
  | { type: 'job-started'; round: number; unit: string; allowanceMs: number }
  | { type: 'job-ended'; round: number; agentMs: number; spent: Spending }
  | { type: 'merged'; round: number; unclaimed: number }
  | { type: 'job-closed'; round: number; verdict: JobVerdict }
  | { type: 'snapshot'; trigger: Trigger; content: string }
  | { type: 'agent-exited' }
  | { type: 'checkpoint'; checkpoint: number; snapshot: number }
  | { type: 'unchanged'; snapshot: number }
  | { type: 'round-ended' }
  | { type: 'end-state' }
  // Stands for any event that a procedure or a task format adds. No decision depends on one.
  | { type: 'note' }
  | { type: 'ended'; stop: Stop; error?: string }
  | { type: 'retried' };
