import type { Logger } from 'pino';
import type { Agent } from '../agents/agent.js';
import type { SandboxProvider } from '../sandbox/sandbox.js';
import type { RunFolder } from '../traces/run-folder.js';

export interface Deps {
  run: RunFolder;
  agents: readonly Agent[];
  sandboxes: readonly SandboxProvider[];
  /** The values of the variables that `--env` names. */
  env: Readonly<Record<string, string>>;
  /** Host folders that no sandbox may see, beside the run folder. */
  taskFolders: readonly string[];
  log: Logger;
}
