import type { FormatReader } from '../tasks/load.js';
import type { Task } from '../tasks/task.js';
import type { RunFolder } from '../traces/run-folder.js';
import type { TrialSettings } from '../traces/settings.js';
import type { TrialContext } from './trial/context.js';
import type { TrialFormat } from './trial/hooks.js';
import type { Loop } from '../dags/loops.js';

/**
 * One way to write a task. A format needs only a `name`, its `mainFiles` and `read`, and says the rest only where it
 * differs from a native task. Every command loads the list of formats, so each imports its code when it is first used.
 */
export interface TaskFormat extends FormatReader, TrialFormat<TrialContext> {
  /** Refuses the options that do not fit the task, and gives the settings that the format decides. */
  settings?(task: Task, request: RunRequest): Partial<TrialSettings> | Promise<Partial<TrialSettings>>;
  /** What is known to end a trial as an error before it is tried. `env` is what `--env` passes. */
  foresee?(task: Task, settings: TrialSettings, env: Record<string, string>): Foreseen;
  /** Writes another harness's result files beside `result.json`. It is called for every run, whatever its tasks. */
  writeResults?(run: RunFolder): Promise<void>;
}

export interface Foreseen {
  faults: string[];
  needsNetwork: boolean;
  /** The paths of those that the format builds beside the task's own. */
  dockerfiles: string[];
}

/** What the user asked of a run. */
export interface RunRequest {
  /** The built-in agent; `null` for one of the user's own. */
  agent: string | null;
  options: RunRequest['defaults'] & {
    loop: Loop;
    ratchet?: boolean;
    feedback?: string[];
    replay?: string;
    roundTime?: number;
    judgeModel?: string;
    imageStrategy?: string;
    showGraph?: boolean;
    testerNetwork?: string;
    testerAllowHost?: string[];
  };
  defaults: { rounds: number; poll: number; recheck: number };
  warn: (text: string) => void;
}
