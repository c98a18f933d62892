/** Where an agent CLI keeps a project's hooks, and what it calls the three moments that the guard needs. */
export interface HookAgent {
  settings: string;
  events: { start: string; prompt: string; stop: string };
  /** How many of its units of `timeout` make a second. */
  perSecond: number;
  /** Words of `sh` that name the project, for a CLI whose hooks run wherever the agent has gone. */
  project?: string;
  /** What a user must do before the hook runs. */
  toEnable: string;
}

export const HOOK_AGENTS = {
  'claude-code': {
    settings: '.claude/settings.json',
    events: { start: 'SessionStart', prompt: 'UserPromptSubmit', stop: 'Stop' },
    perSecond: 1,
    project: '"${CLAUDE_PROJECT_DIR:-.}"',
    toEnable: 'It applies from the next session of Claude Code.',
  },
  codex: {
    settings: '.codex/hooks.json',
    events: { start: 'SessionStart', prompt: 'UserPromptSubmit', stop: 'Stop' },
    perSecond: 1,
    toEnable: 'Codex skips a hook until you trust it: start Codex in this project, and review it with /hooks.',
  },
  'gemini-cli': {
    settings: '.gemini/settings.json',
    events: { start: 'SessionStart', prompt: 'BeforeAgent', stop: 'AfterAgent' },
    perSecond: 1000,
    toEnable: 'It applies from the next session of Gemini CLI, if that trusts this folder.',
  },
} satisfies Record<string, HookAgent>;

export type HookAgentName = keyof typeof HOOK_AGENTS;

/** A CLI kills a hook in silence, so the guard gives up a little sooner and says so. */
export const HOOK_TIMEOUT_SECONDS = 1800;
export const GIVE_UP_SECONDS = HOOK_TIMEOUT_SECONDS - 60;
