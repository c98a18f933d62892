import { appendFileSync, cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf, CAN_START_ENGINE, engineFolder, startEngine, stopEngine } from './docker-engine.js';
import { BUSYBOX, makeImage } from './docker.js';
import { chat } from './model/chat.js';
import { responses } from './model/responses.js';
import { modelServer } from './model/server.js';
import { needs, needsBubblewrap } from './needs.js';
import { agent, LOCAL, makeTask, pawl, processesWith, traceOf, until } from './pawl.js';
import { scratch } from './scratch.js';
import { smallDisk } from './small-disk.js';
import { SOLVE_A, tinyAgent } from './tiny-agent.js';

/** Starts a run whose agent builds `a`, and then waits until `go` is called. */
async function waitingRun(flags = [], out = join(scratch(), 'run')) {
  const signs = scratch();
  const task = makeTask({ a: [], b: ['a'] });
  const moves = agent(
    `build a; touch ${signs}/waiting; until [ -e ${signs}/go ]; do sleep 0.05; done; build b; claim a b`,
  );
  const driver = pawl(['run', task, '--out', out, '--json', ...moves, ...LOCAL, '--poll', '0', ...flags]);
  await until(() => existsSync(`${signs}/waiting`));
  return { task, out, driver, signs, go: () => writeFileSync(`${signs}/go`, '') };
}
const firstTrial = ({ stdout }) => JSON.parse(stdout).trials[0];

test('a folder has one driver, a copy of it has its own, and a torn trace and a changed task are survived', async () => {
  const { task, out, driver, signs, go } = await waitingRun();
  expect(await pawl(['resume', out])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`process ${driver.pid}`),
  });

  const copy = join(scratch(), 'copy');
  cpSync(out, copy, { recursive: true });
  appendFileSync(join(copy, 'trials/task/1/trace.jsonl'), '{"seq":99,"at":"20');
  appendFileSync(join(task, 'hidden/check.sh'), '# edited\n');
  go();
  const resumed = await pawl(['resume', copy, '--json']);

  expect(resumed.stderr).toContain('Changed since the run began: task');
  for (const ended of [resumed, await driver])
    expect(firstTrial(ended)).toMatchObject({ outcome: 'resolved', metrics: { rounds: 1 } });
  expect(await processesWith(signs)).toEqual([]);
});

test.each(['live', 'dead'])(
  'cancelling a %s run scores what there is, and no trial that had not begun',
  async (state) => {
    const { out, driver, signs } = await waitingRun(['--attempts', '2', '--concurrency', '1']);
    if (state === 'dead') driver.kill('SIGKILL');
    const { stdout, exitCode } = await pawl(['cancel', out, '--json']);
    const { trials, summary } = JSON.parse(stdout);

    expect(exitCode).toBe(0);
    expect(trials).toMatchObject([
      { stop: 'cancelled', outcome: 'unresolved', units: { a: { state: 'done' }, b: { state: 'ready' } } },
      { stop: 'cancelled', outcome: 'unfinished' },
    ]);
    expect(summary.unitPassRate).toBe(1 / 2);
    if (state === 'live') expect((await driver).stdout).toBe(stdout);
    expect((await pawl(['resume', out, '--json'])).stdout).toBe(stdout);
    expect(await processesWith(signs)).toEqual([]);
  },
);

test('after kill -9, tokens and cost add up to what the provider sent', async () => {
  const signs = scratch();
  const wait = `[ -e ${signs}/go ] || sleep 6004`;
  const model = await modelServer(
    [chat],
    ({ results }) => [{ shell: wait }, { shell: SOLVE_A }][results.length] ?? { say: 'Done.' },
  );
  const out = join(scratch(), 'run');
  const driver = pawl(['run', makeTask({ a: [] }), '--out', out, ...tinyAgent(), ...LOCAL], { env: model.env });
  await until(() => model.sent.calls > 0 && traceOf(out).some(({ type }) => type === 'model-call'));
  driver.kill('SIGKILL');
  await until(async () => (await processesWith('sleep 6004')).length === 0);
  writeFileSync(`${signs}/go`, '');

  const { calls, input, output } = await pawl(['resume', out], { env: model.env }).then(() => model.sent);
  const usage = {
    steps: calls,
    inputTokens: input,
    outputTokens: output,
    cost: expect.closeTo((input + output) / 1000),
  };
  expect(firstTrial(await pawl(['score', out, '--json']))).toMatchObject({
    outcome: 'resolved',
    metrics: { rounds: 1, usage },
  });
});

test("a sleep of the machine is not charged to the agent's time", async () => {
  const { driver, go } = await waitingRun(['--agent-time', '9s']);
  driver.kill('SIGSTOP');
  await setTimeout(11_000);
  driver.kill('SIGCONT');
  await setTimeout(500);
  go();
  expect(firstTrial(await driver)).toMatchObject({ outcome: 'resolved', stop: 'claimed' });
});

test('a full disk pauses the run, and costs the agent nothing', async (context) => {
  const disk = await smallDisk(context, 'size=64m');
  const { out, driver, go } = await waitingRun([], join(disk, 'run'));
  await execa({ reject: false })`dd if=/dev/zero of=${disk}/filler bs=1M`;

  expect(await driver).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(`pawl resume ${out}`) });
  rmSync(join(disk, 'filler'));
  go();
  expect(firstTrial(await pawl(['resume', out, '--json']))).toMatchObject({
    outcome: 'resolved',
    regressions: [],
    metrics: { rounds: 1 },
  });
});

test('a run waits for Docker to restart, and carries on the round with its workspace', async (context) => {
  needs(context, 'a private Docker engine', CAN_START_ENGINE);
  const [engine, signs, out] = [engineFolder(), scratch(), join(scratch(), 'run')];
  const env = { DOCKER_HOST: addressOf(engine) };
  onTestFinished(() => stopEngine(engine));
  startEngine(engine);
  makeImage(BUSYBOX, { ...process.env, ...env });
  const moves = agent(`[ -e ${signs}/go ] || { touch a.one; sleep 600; }; touch a.two; claim a`);
  const driver = pawl(
    ['run', makeTask({ a: [] }, { image: BUSYBOX }), '--out', out, '--json', '--mount', signs, ...moves],
    { env },
  );
  await until(() => existsSync(join(out, 'work/trials/task/1/agent/workspace/a.one')));

  await execa({ cwd: engine })`sh -c ${'kill "$(cat pid)"'}`;
  await until(() => !existsSync(join(engine, 'pid')));
  writeFileSync(`${signs}/go`, '');
  startEngine(engine);
  expect(firstTrial(await driver)).toMatchObject({ outcome: 'resolved', metrics: { rounds: 1 } });
});

test('after kill -9, the real Codex carries on in its own session', async (context) => {
  needsBubblewrap(context);
  const moves = [{ shell: 'echo remember-me' }, { shell: 'touch waiting; sleep 600' }, { shell: SOLVE_A }];
  const model = await modelServer([responses], ({ hasTools }) => (hasTools && moves.shift()) || { say: 'Done.' });
  const out = join(scratch(), 'run');
  const driver = pawl(['run', makeTask({ a: [] }), '--out', out, '--agent', 'codex', '--model', 'gpt-5.5'], {
    env: model.env,
  });
  await until(() => existsSync(join(out, 'work/trials/task/1/agent/workspace/waiting')));
  await until(() => traceOf(out).some(({ type }) => type === 'session'));
  driver.kill('SIGKILL');
  await driver;

  const resumed = await pawl(['resume', out, '--json'], { env: model.env });
  expect(firstTrial(resumed)).toMatchObject({ outcome: 'resolved', metrics: { rounds: 1 } });
  expect(JSON.stringify(model.requests.at(-1).body)).toContain('remember-me');
});
