import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GOAL } from '../agents/prompt.js';
import { anthropic } from './model/anthropic.js';
import { responses } from './model/responses.js';
import { type Conversation, modelServer, type Move } from './model/server.js';
import { needsBubblewrap } from './needs.js';
import { makeTask, roundFile, run, traceOf } from './pawl.js';

const CLAUDE_CODE = {
  agent: 'claude-code',
  model: 'claude-sonnet-4-5',
  nudge: 'Stop hook feedback',
  requests: [12, 3],
  // A judge ends the goal, in a call of its own.
  endGoal: (): Move[] => [],
};
const CODEX = {
  agent: 'codex',
  model: 'gpt-5.5',
  nudge: 'Continue working toward the active thread goal',
  requests: [5, 4],
  endGoal: (status: string): Move[] => [{ calls: [{ namespace: 'goals', name: 'update_goal', input: { status } }] }],
};

const STOP: Move = { say: 'That is all.' };
const build = (unit: string): Move => ({
  shell: `touch ${unit}.one ${unit}.two && echo done >requirement_patches/${unit}.diff && echo built-${unit}`,
});
const verdict = (ok: boolean): Move => ({ say: JSON.stringify({ parts: [], failing: '', ok, reason: 'Judged.' }) });

async function play({ agent, model }, task: string, flags: string[], script: (conversation: Conversation) => Move) {
  const { sent, env } = await modelServer([anthropic, responses], script);
  const played = await run(
    task,
    ['--agent', agent, '--model', model, '--sandbox', 'bubblewrap', '--poll', '0', ...flags],
    { env },
  );
  return { ...played, sent };
}

/** A side call, such as a judge's, is in the totals but has no step. */
function expectAllCounted({ trial, out, sent }, heard: Conversation[][], commands: string[]) {
  expect(trial.metrics.usage).toMatchObject({
    steps: sent.calls,
    inputTokens: sent.input,
    outputTokens: sent.output,
    cachedTokens: sent.cached,
  });
  const { steps, final_metrics } = JSON.parse(readFileSync(join(out, 'trials/task/1/trajectory.json'), 'utf8'));
  expect(steps.filter(({ metrics }) => metrics)).toHaveLength(heard.flat().length);
  expect(final_metrics.total_prompt_tokens).toBe(sent.input);
  const calls = JSON.stringify(steps.flatMap(({ tool_calls }) => tool_calls ?? []));
  for (const command of commands) expect(calls).toContain(command);
}

test.for([CLAUDE_CODE, CODEX])(
  'the goal mode of the real $agent drives one session over two rounds',
  async (cli, context) => {
    needsBubblewrap(context);
    const instruction = `"Make" the files.\u2028 ${'Mind the détails. '.repeat(11_500)}The end.`;
    // In each round the model stops before it has done anything, and works only when it is sent back.
    const rounds = [
      [STOP, { todos: ['a', 'b'] }, build('a'), ...cli.endGoal('blocked'), STOP],
      [STOP, build('b'), ...cli.endGoal('complete'), STOP],
    ];
    const heard: Conversation[][] = [[], []];
    const task = makeTask({ a: [], b: ['a'] }, { instruction });
    const played = await play(cli, task, ['--loop', 'goal'], (conversation) => {
      const round = conversation.prompt.includes('## Round 2') ? 1 : 0;
      // Claude Code's judge refuses in round 1 until it gives up, so round 2 resumes a goal that is still set.
      if (!conversation.hasTools) return verdict(rounds[1].length === 0);
      heard[round].push(conversation);
      return rounds[round].shift() ?? STOP;
    });

    const { trial, out, stderr } = played;
    expect(trial, stderr).toMatchObject({ outcome: 'resolved', metrics: { rounds: 2, plan: { edgePrecision: 1 } } });
    const count = (text: string, { prompt }: Conversation) => prompt.split(text).length - 1;
    for (const [round, [opening, sentBack]] of heard.entries()) {
      expect(count(instruction, opening)).toBe(round + 1);
      expect(count(GOAL, opening)).toBeGreaterThan(round);
      expect(count(cli.nudge, sentBack)).toBe(count(cli.nudge, opening) + 1);
    }
    expect(heard.map(({ length }) => length)).toEqual(cli.requests);
    expect(heard[1][0].results.join()).toContain('built-a');
    const sessions = traceOf(out).flatMap(({ type, id }) => (type === 'session' ? [id] : []));
    expect(sessions).toEqual([sessions[0], sessions[0]]);
    expectAllCounted(played, heard, ['touch a.one', 'touch b.one']);
  },
);

test('a round of the real codex ends when its turn fails, or when it only talks, and the next goes on', async (context) => {
  needsBubblewrap(context);
  const rounds: Move[][] = [
    [{ shell: 'touch a.one' }, { fail: 400 }],
    [{ shell: 'touch begun' }],
    [build('a'), ...CODEX.endGoal('complete')],
  ];
  const script = ({ prompt }: Conversation) => rounds[prompt.match(/## Round \d/g)?.length ?? 0].shift() ?? STOP;
  const { trial, out, stderr } = await play(CODEX, makeTask({ a: [] }), ['--loop', 'goal'], script);

  // Three commands, and the call that ends the goal.
  expect(trial, stderr).toMatchObject({ outcome: 'resolved', metrics: { rounds: 3, toolCalls: 4 } });
  expect(traceOf(out).flatMap(({ type, exitCode }) => (type === 'agent-exited' ? [exitCode] : []))).toEqual([1, 0, 0]);
  expect(roundFile(out, 1)).toContain('scripted failure');
});

test.for([CLAUDE_CODE, CODEX])('the real $agent plans, and then works as two fresh workers', async (cli, context) => {
  needsBubblewrap(context);
  const plan = JSON.stringify({ nodes: [{ id: 'a' }, { id: 'b' }], edges: [] });
  const heard: Record<string, Conversation[]> = {};
  const flags = ['--loop', 'dynamic', '--workers', '2'];
  const played = await play(cli, makeTask({ a: [], b: [] }), flags, (conversation) => {
    if (!conversation.hasTools) return STOP;
    const unit = /Your requirement is requirements\/(\w+)\.yaml/.exec(conversation.prompt)?.[1];
    (heard[unit ?? 'planner'] ??= []).push(conversation);
    if (conversation.results.length > 0) return STOP;
    return unit ? build(unit) : { shell: `echo '${plan}' >agent_plans/plan.json` };
  });

  expect(played.trial, played.stderr).toMatchObject({ outcome: 'resolved', metrics: { toolCalls: 3 } });
  expect(Object.keys(heard).sort()).toEqual(['a', 'b', 'planner']);
  for (const unit of ['a', 'b']) {
    expect(heard[unit].map(({ results }) => results)).toEqual([[], [expect.stringContaining(`built-${unit}`)]]);
    expect(heard[unit][0].prompt.match(/You are (the planner|one of several workers)/g)).toEqual([
      'You are one of several workers',
    ]);
  }
  expectAllCounted(played, Object.values(heard), ['agent_plans/plan.json', 'touch a.one', 'touch b.one']);
});
