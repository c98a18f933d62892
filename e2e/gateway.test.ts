import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { chat } from './model/chat.js';
import { modelServer, REAL_KEY } from './model/server.js';
import { LOCAL, makeTask, pawl, roundFile, run, traceOf } from './pawl.js';
import { scratch } from './scratch.js';
import { inTurn, SOLVE_A, tinyAgent } from './tiny-agent.js';

test('an agent file gets its install step, the gateway, metering and plan scoring', async () => {
  const plan = `echo '{"nodes": [], "edges": [{"from": "a", "to": "B"}]}' > my-plan.json`;
  const model = await modelServer([chat], inTurn('cat ~/installed; env', plan, SOLVE_A));
  const flags = tinyAgent(
    'version: "1.10"\ninstall: echo "$GREETING" > installed\nenv: { GREETING: hello }\nplan: my-plan.json',
  );
  const { trial, out } = await run(makeTask({ a: [], b: ['a'] }), [...flags, '--rounds', '1'], { env: model.env });

  const { calls, input, output, cached } = model.sent;
  expect(trial).toMatchObject({ agent: 'tiny', agentVersion: '1.10', units: { a: { state: 'done' } } });
  expect(trial.metrics.usage).toEqual({
    steps: calls,
    inputTokens: input,
    outputTokens: output,
    cachedTokens: cached,
    cost: expect.closeTo((input + output) / 1000),
  });
  expect(trial.metrics.plan.edgeF1).toBe(1);
  const seen = model.requests.at(-1).body.messages[2].content;
  expect(seen).toMatch(/^hello\n[^]*OPENAI_API_KEY=/);
  expect(seen).not.toContain(REAL_KEY);
  expect((await execa('grep', ['-rl', REAL_KEY, out], { reject: false })).exitCode).toBe(1);
  expect(
    JSON.parse(readFileSync(join(out, 'trials/task/1/trajectory.json'), 'utf8')).final_metrics.total_prompt_tokens,
  ).toBe(input);
});

test.each([
  ['--max-trial-steps', '2'],
  ['--max-trial-tokens', '1500'],
  ['--max-trial-cost', '1.5'],
])('%s cuts the round off, and the work is scored', async (...limit) => {
  const model = await modelServer([chat], inTurn('touch a.one', 'touch a.two', 'rm a.one'));
  const { trial, exitCode } = await run(makeTask({ a: [] }), [...tinyAgent(), ...LOCAL, ...limit], { env: model.env });

  expect([exitCode, model.sent.calls]).toEqual([0, 2]);
  expect(trial).toMatchObject({ stop: 'budget', outcome: 'resolved', metrics: { rounds: 1 } });
});

test('--max-run-cost pauses the run, and it resumes with more', async () => {
  const model = await modelServer([chat], inTurn('true', SOLVE_A));
  const flags = [...tinyAgent(), ...LOCAL, '--attempts', '2', '--concurrency', '1', '--max-run-cost', '1'];
  const { result, out, exitCode, stderr } = await run(makeTask({ a: [] }), flags, { env: model.env });

  expect([exitCode, model.sent.calls]).toEqual([1, 1]);
  expect(result.summary).toMatchObject({ unfinished: 2, errors: 0, resolveRate: null });
  expect(stderr).toContain('--max-run-cost MORE');
  const { summary, trials } = JSON.parse(
    (await pawl(['resume', out, '--json', '--max-run-cost', '100'], { env: model.env })).stdout,
  );
  expect(summary).toMatchObject({ resolveRate: 1, usage: { steps: model.sent.calls, inputTokens: model.sent.input } });
  expect(trials[0].metrics.rounds).toBe(1);
});

test.each([
  ['waits for it', []],
  ['gives up on it', ['--env', 'PATIENCE_MS=2500']],
])("an outage uses none of an agent's rounds or time, if it %s", async (_, flags) => {
  let recoversAt;
  const model = await modelServer([chat], (conversation) =>
    Date.now() < (recoversAt ??= Date.now() + 7000)
      ? { fail: 429, headers: { 'retry-after': '1' } }
      : inTurn(SOLVE_A)(conversation),
  );
  const limits = ['--rounds', '1', '--agent-time', '6s'];
  const { trial, out } = await run(makeTask({ a: [] }), [...tinyAgent(), ...LOCAL, ...limits, ...flags], {
    env: model.env,
  });

  expect(trial).toMatchObject({ outcome: 'resolved', stop: 'claimed', metrics: { rounds: 1 } });
  expect(traceOf(out).find(({ type }) => type === 'provider-wait').reason).toContain('429');
});

test.each([
  ['waits', []],
  ['keeps giving up', ['--env', 'PATIENCE_MS']],
])('--max-wait suspends a run whose agent %s, and it resumes', async (_, flags) => {
  let isDown = true;
  const model = await modelServer([chat], (conversation) => (isDown ? { fail: 503 } : inTurn(SOLVE_A)(conversation)));
  const patientFor = (ms) => ({ env: { ...model.env, PATIENCE_MS: String(ms) } });
  const all = [...tinyAgent(), ...LOCAL, '--max-wait', '5s', ...flags];
  const { trial, out, stderr } = await run(makeTask({ a: [] }), all, patientFor(3000));

  expect([trial.outcome, stderr]).toEqual(['unfinished', expect.stringMatching(/--max-wait.*pawl resume/)]);
  isDown = false;
  const { trials } = JSON.parse((await pawl(['resume', out, '--json'], patientFor(600_000))).stdout);
  expect(trials).toMatchObject([{ outcome: 'resolved', metrics: { rounds: 1 } }]);
});

test('a dynamic loop whose every call fails is an error', async () => {
  const model = await modelServer([chat], () => ({ fail: 400 }));
  const flags = [...tinyAgent(), ...LOCAL, '--loop', 'dynamic', '--route', 'dag'];
  const { trial } = await run(makeTask({ a: [], b: [] }), flags, { env: model.env });

  expect(trial).toMatchObject({ outcome: 'error', error: expect.stringContaining('every model call') });
});

test('a refused key is an error, never a score of 0, and no further trial starts', async () => {
  const model = await modelServer([chat], inTurn(SOLVE_A));
  const flags = [...tinyAgent(), ...LOCAL, '--attempts', '3', '--concurrency', '1'];
  const { exitCode, result, out } = await run(makeTask({ a: [] }), flags, {
    env: { ...model.env, OPENAI_API_KEY: 'sk-wrong-key' },
  });

  expect(exitCode).toBe(3);
  expect(result.trials.map(({ outcome }) => outcome)).toEqual(['error', 'unfinished', 'unfinished']);
  expect(result.trials[0].error).toContain('OPENAI_API_KEY');
  expect(JSON.parse((await pawl(['resume', out, '--json'], { env: model.env })).stdout).summary.resolveRate).toBe(1);
});

test('an adapter from outside the package has its stream read, and its to-do list stands in for a plan', async () => {
  const lines = [
    { type: 'session', id: 's1' },
    {
      type: 'todos',
      items: ['Write the A part', 'Then b'].map((text, index) => ({ id: `${index}`, text, needs: [] })),
    },
    { type: 'tool-call', id: 'c1', name: 'edit', input: {} },
    { type: 'compaction' },
  ];
  const launch = {
    command: 'cat "${PAWL_PROMPT%/*}/lines"',
    files: { lines: lines.map((line) => `${JSON.stringify(line)}\n`).join('') },
  };
  const adapter = `export default { name: 'mine', launch: () => (${JSON.stringify(launch)}), reader: () => (line) => [line] };`;
  const flags = ['--agent', join(scratch({ 'mine.mjs': adapter }), 'mine.mjs'), ...LOCAL, '--rounds', '1'];
  const { trial, out } = await run(makeTask({ a: [], b: ['a'] }), flags);

  expect(trial).toMatchObject({ agent: 'mine', metrics: { toolCalls: 1, contextRounds: 2, plan: { edgeF1: 1 } } });
  expect(roundFile(out, 1, 'stream.jsonl')).toBe(launch.files.lines);
});
