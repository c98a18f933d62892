import type { Container } from '../../../tasks/task.js';

/** A value may be `${NAME}` or `${NAME:-default}`, which is filled in when a trial runs. */
export type Variables = Record<string, string>;

export interface HealthCheck {
  command: string;
  intervalMs: number;
  timeoutMs: number;
  /** Failures this early do not count, and are `startIntervalMs` apart. */
  startPeriodMs: number;
  startIntervalMs: number;
  retries: number;
}

/** One that is not `online` may still reach some hosts, through a proxy. */
export interface Network {
  online: boolean;
  allowHosts?: string[];
}

/** How a container is brought up. Here and below, a folder of the task is named by its path in the task's folder. */
export interface Startup extends Network {
  env: Variables;
  /** A folder of the task to copy into the working folder. */
  files: string | null;
  healthCheck: HealthCheck | null;
  /** These three replace the image's own. */
  entrypoint?: string[];
  command?: string[];
  ready?: string;
}

/** The agent's part of a step, or the tests'. */
interface Phase extends Network {
  /** `null` for the image's own. */
  user: string | null;
  timeoutMs: number;
}

/** A fresh container for the tests, which gets only the `artifacts` of the agent's. */
export interface SeparateVerifier {
  /** An image that holds the tests, by its name or its build folder; `null` for the task's own image. */
  image: { name: string } | { folder: string } | null;
  workdir: string | null;
  resources: Container['resources'];
  startup: Startup;
  artifacts: string[];
}

export interface Verifier extends Phase {
  env: Variables;
  /** Folders of the task, each laid over the last at /tests. */
  tests: string[];
  separate: SeparateVerifier | null;
}

export interface Step {
  /** A folder of the task to copy into the working folder first. Its `setup.sh` is then run. */
  files: string | null;
  healthCheck: HealthCheck | null;
  agent: Phase;
  verifier: Verifier;
  solution: string | null;
  /** Below any of these rewards, the later steps are not run. */
  minRewards: Record<string, number>;
}

/** What a Harbor task has beyond other tasks. */
export interface HarborSpec {
  startup: Startup;
  solutionEnv: Variables;
  /** The trial's rewards are the last step's, and not the mean. */
  countsLastStep?: true;
  /** One for each unit, in the same order. */
  steps: Step[];
}

declare module '../../../tasks/task.js' {
  interface TaskSpec {
    harbor?: HarborSpec;
  }
}
