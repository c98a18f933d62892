import type { GiveUpReason } from '../dags/steps.js';
import type { Platform } from '../sandbox/environment.js';
import type { Provider } from '../sandbox/gateway/types.js';
import type { Places } from '../sandbox/sandbox.js';
import type { TaskSpec } from '../tasks/task.js';

/** Paths are as the agent sees them. */
export interface LaunchContext {
  task: { id: string; instruction: string };
  /** Counts from 1. */
  round: number;
  model: string | null;
  places: Places;
  /** The folder that the agent's `program` installed, read-only. */
  tools: string;
  /** A Node.js, 20 or later, whatever the image holds. */
  node: string;
  /** The providers' usual variables, which point at the gateway. The command gets them in any case. */
  gatewayEnv: Readonly<Record<string, string>>;
  /** The session to carry on, after an interruption or under the `goal` loop; `null` for a fresh one. */
  session: string | null;
  /** Under the `goal` loop: the condition to work towards, for an agent that has a goal mode of its own. */
  goal: string | null;
}

/** Pawl's own agents may read all of a task, whose shape the package does not promise. */
export interface BuiltInContext extends LaunchContext {
  task: TaskSpec;
  /** Whether the task's format words the prompt, so that there are no requirement files. */
  hasOwnPrompt?: boolean;
}

/** How to start one round. The command runs in `sh`, in the workspace, with the prompt on standard input. */
export interface Launch {
  command: string;
  env?: Record<string, string>;
  /** Written below `places.exchange` first. */
  files?: Record<string, string>;
}

/** A pinned program. It is fetched once for each platform, on the host, and its folder is then moved. */
export interface Program {
  version: string;
  install(folder: string, platform: Platform): Promise<void>;
}

export interface TodoItem {
  id: string;
  text: string;
  /** Ids of the items that block it. If no item has any, the list is a chain. */
  needs: string[];
}

export interface OfferedTool {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

/** Which response of the model an act belongs to, as far as the stream shows. */
export interface Origin {
  /** The provider's id for it. */
  response?: string;
  /** The agent's own id for it, where there is none of the provider's. */
  turn?: string;
  /** Names the subagent, whose context is its own. */
  subagent?: string;
}

/** What an agent's stream says, in Pawl's words. */
export type AgentAct =
  | { type: 'session'; id: string }
  /** A conversation begins, with exactly this before the model. */
  | { type: 'context'; system: string; prompt: string; tools: OfferedTool[] }
  | ({ type: 'message'; text: string } & Origin)
  /** What the agent's program tells the model between its turns. */
  | { type: 'reminder'; text: string }
  /** `abridged` if the stream shows only part of the input, so that different calls can look alike. */
  | ({ type: 'tool-call'; id: string; name: string; input: Record<string, unknown>; abridged?: boolean } & Origin)
  /** `valid` if the call named a tool and fitted its schema, whatever came of it. Absent if the stream cannot tell. */
  | { type: 'tool-result'; id: string; output: string; failed: boolean; valid?: boolean }
  /** The model has had its last word, so what follows belongs to another response. */
  | { type: 'turn-end' }
  | { type: 'gave-up'; reason: GiveUpReason }
  | { type: 'compaction' }
  /** The whole list, each time that it changes. */
  | { type: 'todos'; items: TodoItem[] };

/** Takes each JSON line of the agent's standard output, in order. The lines are untrusted. */
export type StreamReader = (line: unknown) => AgentAct[];

export interface Agent {
  readonly name: string;
  /** The provider whose key it needs for this model. An agent with one needs `--model`. */
  provider?(model: string): Provider;
  readonly program?: Program;
  launch(context: LaunchContext): Launch;
  /** A new reader, for one round's stream. */
  reader?(): StreamReader;
}
