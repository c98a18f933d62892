import { spend, totalSpent, type Spending } from './spending.js';
import type { Step, Stop } from './steps.js';

/** A snapshot that waits for the tester. It is known by the sequence number of its event. */
export interface Waiting {
  snapshot: number;
  content: string;
  settled: boolean;
}

export interface OpenRound {
  ranMs: number;
  exited: boolean;
  /** Whether it has made a checkpoint or a new claim. */
  fruitful: boolean;
}

/** The round of one parallel agent, until its work is merged or sent back. */
export interface Job {
  round: number;
  unit: string;
  allowanceMs: number;
  stage: 'working' | 'ended' | 'merging';
}

/** Where a trial stands. It is a fold of the trace, so a workflow can begin at any point of one. */
export interface Standing {
  /** The sequence number of the next event. */
  seq: number;
  /** In a fleet: the worker that holds the trial, and the event that says so. */
  assignment: { worker: string; seq: number } | null;
  /** Rounds started, the open one included. */
  rounds: number;
  round: OpenRound | null;
  jobs: Job[];
  idleRounds: number;
  /** The last round after which the agent's feedback was made. */
  toldAfter: number;
  agentMs: number;
  spent: Spending;
  graderCost: number;
  unclaimed: number;
  queue: Waiting[];
  checkpoints: number;
  /** The checkpoint that the next one builds on. */
  head: { checkpoint: number; content: string } | null;
  stop: Stop | null;
}

export function newStanding(): Standing {
  return {
    seq: 0,
    assignment: null,
    rounds: 0,
    round: null,
    jobs: [],
    idleRounds: 0,
    toldAfter: 0,
    graderCost: 0,
    agentMs: 0,
    spent: { steps: 0, tokens: 0, cost: 0 },
    unclaimed: 0,
    queue: [],
    checkpoints: 0,
    head: null,
    stop: null,
  };
}

export function applyStep(standing: Standing, step: Step): void {
  const seq = standing.seq++;
  switch (step.type) {
    case 'started':
      standing.unclaimed = step.unclaimed;
      break;
    case 'assigned':
      standing.assignment = { worker: step.worker, seq };
      break;
    case 'round-started':
      standing.rounds = step.round;
      standing.round = { ranMs: 0, exited: false, fruitful: false };
      break;
    case 'ran':
      standing.agentMs += step.roundMs - openRound(standing).ranMs;
      openRound(standing).ranMs = step.roundMs;
      break;
    case 'model-call':
      spend(standing.spent, step);
      break;
    case 'claimed':
      standing.unclaimed = step.unclaimed;
      openRound(standing).fruitful = true;
      break;
    case 'snapshot':
      standing.queue.push({ snapshot: seq, content: step.content, settled: step.trigger !== 'timed' });
      break;
    case 'agent-exited':
      openRound(standing).exited = true;
      break;
    case 'checkpoint':
      standing.head = { checkpoint: step.checkpoint, content: dequeue(standing, step.snapshot).content };
      standing.checkpoints++;
      if (standing.round) standing.round.fruitful = true;
      break;
    case 'unchanged':
      dequeue(standing, step.snapshot);
      break;
    case 'round-ended':
      standing.idleRounds = openRound(standing).fruitful ? 0 : standing.idleRounds + 1;
      standing.round = null;
      break;
    case 'grader-calls':
      standing.graderCost += step.cost;
      break;
    case 'feedback':
      standing.toldAfter = step.round - 1;
      break;
    case 'rolled-back':
    case 'adopted':
      standing.head = { checkpoint: step.type === 'adopted' ? 0 : step.checkpoint, content: step.content };
      standing.unclaimed = step.unclaimed;
      break;
    case 'job-started':
      standing.rounds = step.round;
      standing.jobs.push({ round: step.round, unit: step.unit, allowanceMs: step.allowanceMs, stage: 'working' });
      break;
    case 'job-ended':
      openJob(standing, step).stage = 'ended';
      standing.agentMs += step.agentMs;
      standing.spent = totalSpent(standing.spent, step.spent);
      break;
    case 'merged':
      openJob(standing, step).stage = 'merging';
      standing.unclaimed = step.unclaimed;
      break;
    case 'job-closed':
      standing.jobs.splice(standing.jobs.indexOf(openJob(standing, step)), 1);
      break;
    case 'ended':
      standing.stop = step.stop;
      break;
    case 'retried':
      standing.stop = null;
      break;
    default:
  }
}

/** The snapshot to test next. A timed one gives way to any newer one; a settled one is never skipped. */
export function nextSnapshot({ queue }: Standing): Waiting | undefined {
  return queue.find((waiting) => waiting.settled) ?? queue.at(-1);
}

/** The waiting snapshots that are passed over when this one is tested, and this one last. */
export function queueThrough({ queue }: Standing, snapshot: number): Waiting[] {
  const index = queue.findIndex((waiting) => waiting.snapshot === snapshot);
  if (index < 0) throw new Error(`event ${snapshot} is not a snapshot that waits for the tester`);
  return queue.slice(0, index + 1);
}

function openRound({ round }: Standing): OpenRound {
  if (!round) throw new Error('no round is open');
  return round;
}

function openJob({ jobs }: Standing, { round }: { round: number }): Job {
  const job = jobs.find((job) => job.round === round);
  if (!job) throw new Error(`no job has round ${round}`);
  return job;
}

function dequeue(standing: Standing, snapshot: number): Waiting {
  return standing.queue.splice(0, queueThrough(standing, snapshot).length).at(-1)!;
}
