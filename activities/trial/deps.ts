import type { Logger } from 'pino';
import type { Agent } from '../../agents/agent.js';
import type { TestReader } from '../../checks/own-reader.js';
import type { SandboxProvider } from '../../sandbox/sandbox.js';
import type { RunFolder } from '../../traces/run-folder.js';
import type { TrialFormat } from './hooks.js';

export interface Deps {
  run: RunFolder;
  agents: readonly Agent[];
  sandboxes: readonly SandboxProvider[];
  formats: readonly TrialFormat[];
  /** A library user's own. */
  readers?: readonly TestReader[];
  /** The values of the variables that `--env` names. */
  env: Readonly<Record<string, string>>;
  /** Host folders that no sandbox may see, beside the run folder. */
  taskFolders: readonly string[];
  /** Where the gateway finds the providers' keys and addresses. */
  hostEnv: NodeJS.ProcessEnv;
  /** What the whole run has cost, and may cost, in US dollars. */
  runCost: { spent: number; limit: number | null };
  log: Logger;
  /** Hears of slow preparations, such as a pull. */
  onProgress: (text: string) => void;
}
