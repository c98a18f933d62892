import type { Places } from '../sandbox/sandbox.js';
import type { TaskSpec } from '../tasks/task.js';

export interface LaunchContext {
  task: TaskSpec;
  /** Counts from 1. */
  round: number;
  model: string | null;
  /** The sandbox's folders, as the agent sees them. */
  places: Places;
}

/** How to start one round. The command runs in `sh`, in the workspace, with the prompt on standard input. */
export interface Launch {
  command: string;
  env?: Record<string, string>;
  /** Written below `places.exchange` first. */
  files?: Record<string, string>;
}

export interface Agent {
  readonly name: string;
  launch(context: LaunchContext): Launch;
}
