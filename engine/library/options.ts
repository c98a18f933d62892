import type { Agent } from '../../agents/agent.js';
import type { TestReader } from '../../checks/own-reader.js';
import type { RunResult } from '../../traces/results/run-result.js';
import type { FeedbackTier, Loop } from '../../traces/settings.js';
import type { Sandbox } from './sandbox.js';

/** Written `90s`, `30m`, `2h` or `3d`. */
type Duration = string;

export interface ResumeOptions {
  /** A run that had an agent, a sandbox or readers of your own needs the same again. */
  agent?: Agent;
  sandbox?: Sandbox;
  readers?: readonly TestReader[];
  concurrency?: number;
  /** In US dollars, for the whole run. */
  maxRunCost?: number;
  /** Suspends the run, as Ctrl-C does. */
  signal?: AbortSignal;
  /** Hears warnings, and news of slow preparations. Without it they go to standard error. */
  onMessage?: (text: string) => void;
}

/** The flags of `pawl run`, with the same defaults. Paths are from the working folder. */
export interface RunOptions extends Omit<ResumeOptions, 'agent' | 'sandbox'> {
  /** Task folders, or folders of them. */
  tasks: string | readonly string[];
  include?: readonly string[];
  exclude?: readonly string[];
  attempts?: number;
  testTimeout?: Duration;
  out?: string;
  temporal?: string;

  agent?: string | Agent;
  agentCmd?: string;
  agentFile?: string;
  model?: string;
  guidance?: string;
  isolated?: boolean;
  judgeModel?: string;

  loop?: Loop;
  workers?: number;
  route?: 'plan' | 'dag';
  ratchet?: boolean;
  feedback?: readonly FeedbackTier[];
  feedbackModel?: string;
  replay?: string;
  rounds?: number;
  poll?: Duration;
  recheck?: number;
  /** `false` is `--no-control`. */
  control?: boolean;
  preset?: 'loopsbench';

  agentTime?: Duration;
  roundTime?: Duration;
  maxTrialTokens?: number;
  maxTrialSteps?: number;
  maxTrialCost?: number;
  maxWait?: Duration;
  prices?: string;

  sandbox?: string | Sandbox;
  image?: string;
  platform?: string;
  cpus?: number;
  /** Such as `4g`. */
  memory?: string;
  processes?: number;
  network?: 'gateway' | 'open';
  allowHost?: readonly string[];
  testerNetwork?: 'none' | 'open';
  testerAllowHost?: readonly string[];
  showGraph?: boolean;
  /** Each is `KEY=MIN`. */
  passReward?: readonly string[];
  mount?: readonly string[];
  /** Each is `NAME` or `NAME=VALUE`. */
  env?: readonly string[];
}

export interface Run {
  /** Absolute. */
  folder: string;
  result: RunResult;
  /** Why trials were left unfinished, for `resume` to carry on; `null` if none was. */
  paused: 'signal' | 'run-cost' | 'disk-full' | 'max-wait' | null;
}
