import { expect, it } from 'vitest';
import { chat } from './model/chat.js';
import { gemini } from './model/gemini.js';
import { modelServer } from './model/server.js';
import { needs, needsBubblewrap } from './needs.js';
import { makeTask, run } from './pawl.js';

const PLAN = { todos: ['Make a', 'Make b'] };
const WORK = {
  shell: 'git status --short; for u in a b; do touch $u.one $u.two; echo done > requirement_patches/$u.diff; done',
};
const SUBMIT = { shell: 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT' };

const AGENTS = [
  { agent: 'gemini-cli', version: '0.72.0', model: 'gemini-2.5-pro', moves: [PLAN, WORK] },
  { agent: 'qwen-code', version: '0.15.10', model: 'gpt-4.1', moves: [PLAN, WORK] },
  { agent: 'opencode', version: '1.19.5', model: 'gemini-2.5-pro', moves: [PLAN, WORK] },
  { agent: 'copilot', version: '1.0.102', model: 'own-model', moves: [WORK] },
  { agent: 'mini-swe-agent', version: '2.4.6', model: 'gpt-4.1', moves: [WORK, SUBMIT], fetchedBy: 'micromamba' },
];

/** The first run of each fetches its program. */
const timeout = 600_000;

it.for(AGENTS)('the real $agent resolves a task, metered', { timeout }, async (scenario, context) => {
  const { agent, version, model, moves, fetchedBy = 'npm' } = scenario;
  needsBubblewrap(context);
  needs(context, fetchedBy);
  const seen = [];
  const server = await modelServer([chat, gemini], (conversation) => {
    seen.push(conversation);
    return (conversation.hasTools && moves[conversation.results.length]) || { say: 'Done.' };
  });

  // Longer than one argument of a command may be.
  const instruction = `${'Make the files.\n'.repeat(13_000)}That is all.`;
  const task = makeTask({ a: [], b: ['a'] }, { instruction });
  const flags = ['--sandbox', 'bubblewrap', '--agent', agent, '--model', model];
  const { trial, stderr } = await run(task, flags, { env: server.env });

  expect(trial, stderr).toMatchObject({ outcome: 'resolved', agentVersion: version });
  expect(seen[0].prompt).toContain(instruction);
  expect(seen.at(-1).results.join(), 'what git saw of the agent').not.toContain('??');
  expect(trial.metrics.usage).toEqual({
    steps: server.sent.calls,
    inputTokens: server.sent.input,
    outputTokens: server.sent.output,
    cachedTokens: server.sent.cached,
    cost: null,
  });
  expect(trial.metrics.toolCalls).toBe(moves.length);
  expect(trial.metrics.plan).toEqual(moves.includes(PLAN) ? expect.objectContaining({ edgeF1: 1 }) : null);
});
