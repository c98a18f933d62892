import type { Agent } from './agent.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { geminiCli } from './gemini-cli.js';
import { miniSweAgent } from './mini-swe-agent.js';
import { noop } from './noop.js';
import { opencode } from './opencode.js';
import { oracle } from './oracle.js';
import { qwenCode } from './qwen-code.js';
import { react, tfd } from './tfd/adapter.js';

export const AGENTS: readonly Agent[] = [
  claudeCode,
  codex,
  copilot,
  geminiCli,
  miniSweAgent,
  opencode,
  qwenCode,
  tfd,
  react,
  oracle,
  noop,
];
