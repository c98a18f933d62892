import type { Message, ModelClient } from '../../../agents/model/client.js';
import type { Sandbox } from '../../../sandbox/sandbox.js';
import type { Score } from '../task/labels.js';

export interface JudgeContext {
  /** Fresh, and holding the project with its fixtures. */
  sandbox: Sandbox;
  /** The sandbox's folder on the host. */
  folder: string;
  client: ModelClient | null;
  /** For each command. */
  timeoutMs: number;
  signal: AbortSignal;
  env?: Record<string, string>;
}

export interface Transcript {
  system: string;
  messages: Message[];
  /** `parameters` is a JSON Schema. */
  tools?: { name: string; description: string; parameters: unknown }[];
}

export interface Judgment {
  score: Score | null;
  by: 'rule' | 'model' | null;
  explanation: string;
  evidence: string;
  transcript: Transcript | null;
}

/** What a rule says. Without a score, `explanation` says why it could not decide. */
export interface Ruling {
  score: Score | null;
  explanation: string;
}

export function undecided(explanation: string): Ruling {
  return { score: null, explanation };
}
