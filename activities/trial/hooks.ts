import type { Duplex } from 'node:stream';
import type { Launch } from '../../agents/agent.js';
import type { OpenSuite } from '../../checks/tester.js';
import type { CheckSettings, UnitChecker } from '../../dags/soundness.js';
import type { Places, Sandbox } from '../../sandbox/sandbox.js';
import type { Tree } from '../../store/tree.js';
import type { Unit } from '../../tasks/task.js';
import type { EventBody } from '../../traces/events.js';
import type { FormatScoring } from '../../traces/record.js';
import type { Subjects } from '../grading/subject.js';

/** The part of a `TaskFormat` that a trial uses. The context is a parameter because it holds the format in turn. */
export interface TrialFormat<Context = unknown> extends FormatScoring {
  /** Each unit with a requirement has a gold patch of its own. Otherwise one patch may hold the work of many. */
  hasGoldPerUnit?: boolean;
  /** The agent gets a copy of the task's tests, and they may run tests that it wrote. */
  showsTests?: boolean;
  /** The tests of every unit, if the format names them and no test runner does. */
  testNames?: string[];
  open?(context: Context): TrialHooks | Promise<TrialHooks>;
}

/** Each hook replaces one step of a native task's trial. */
export interface TrialHooks {
  /** Gives the `prepared` event and the first snapshot. */
  prepare?(signal: AbortSignal): Promise<EventBody[]>;
  /** A round's whole prompt. With it, the workspace holds no requirement files, and the agent writes no claims. */
  prompt?(round: number, notices: string[]): string;
  /** Under `dynamic`: a parallel agent's whole prompt, and the rules for taking its work in. */
  workerPrompt?(unit: Unit, brief: string): string;
  merging?: Merging;
  /** What the agent is told after a round. */
  feedback?(): string;
  /** How `oracle` solves the task. */
  solve?(places: Places): Launch | Promise<Launch>;
  /** Keeps the agent's sandbox, for a format that `testsInPlace`. */
  steps?(onConnection: (connection: Duplex) => void): Steps;
  /** Gets a snapshot's verdicts by other means than the tester's session. */
  subjects?(signal: AbortSignal): Subjects | Promise<Subjects>;
  /** How `pawl check` finds a unit's fault, if not by applying gold patches. */
  checker?(settings: CheckSettings, signal: AbortSignal): Promise<UnitChecker>;
  /** Runs the tests, if they can only run all at once and the units have no commands. */
  suite?: OpenSuite;
  /** The unit that keeps the gold patch, if the task has just one for all of its work. */
  wholeGoldUnit?: string;
}

export interface Merging {
  /** What of an agent's files counts as its work. */
  workIn(base: Tree, files: Tree): Promise<Tree>;
  judge(request: MergeRequest, signal: AbortSignal): Promise<MergeVerdict>;
}

/** One job's work, joined with the head without a conflict. Only a claim of the job's own unit counts. */
export interface MergeRequest {
  round: number;
  unit: string;
  isClaimed: boolean;
  head: Tree;
  merged: Tree;
}

/** All that the agent is told of work that goes back, or the events to record before its merge. */
export type MergeVerdict = { refusal: string } | { events: EventBody[] };

export interface Steps {
  /** `ranMs` is how long the round ran before it was interrupted. */
  step(order: { round: number; ranMs: number }): Step;
  close(): Promise<void>;
}

/** One round that is tested in the agent's own sandbox. */
export interface Step {
  readonly allowanceMs: number;
  /** The hosts that the task lets the agent reach, beside those that the user does. */
  readonly allowHosts?: string[];
  /** Whether there is any sign that the agent started. It is known once the step has ended. */
  readonly sawWork: boolean;
  /** It is called for each start of the agent. */
  open(signal: AbortSignal): Promise<Sandbox>;
  /** Runs the tests, and gives the round's claim and snapshot. */
  end(exitCode: number | null, signal: AbortSignal): Promise<EventBody[]>;
}
