import { once } from 'node:events';
import { expect, test } from 'vitest';
import { claimFile } from '../../agents/workspace-contract.js';
import { fakeTrial } from '../../e2e/fake-trial.js';
import { TrialRuntime } from '../trial/runtime.js';

/** Opens round 1. `watch` records what is seen of it until the agent exits, as the workflow does. */
async function roundOf(agent) {
  const trial = await fakeTrial({ agent });
  const runtime = new TrialRuntime(trial.context);
  await trial.record({ type: 'round-started', round: 1 });
  const { round } = trial.context.record.standing;
  const next = (allowanceMs = 600_000) => runtime.watchRound({ round: 1, ranMs: round.ranMs, allowanceMs });
  const watch = async (allowanceMs) => {
    const seen = [];
    while (!round.exited) {
      const events = await next(allowanceMs);
      await trial.record(...events);
      seen.push(...events.filter(({ type }) => type !== 'ran'));
    }
    return seen;
  };
  return { ...trial, runtime, round, next, watch };
}

const untilKilled = async ({ signal }) => (signal.aborted || (await once(signal, 'abort')), 137);

test("a round ends with the agent's claims, its files and its exit code", async () => {
  const { watch, filesIn } = await roundOf(({ write, env }) => {
    write('a.txt', `round ${env.PAWL_ROUND}`);
    write(claimFile('a'), 'done');
    write(claimFile('b'), '');
    return 3;
  });
  const [claimed, snapshot, exited] = await watch();

  expect(claimed).toEqual({ type: 'claimed', units: ['a'], unclaimed: 1 });
  expect(await filesIn(snapshot.tree)).toEqual({ 'a.txt': 'round 1' });
  expect(exited).toMatchObject({ type: 'agent-exited', exitCode: 3 });
});

test('an agent that is out of time is killed, and its work is kept', async () => {
  const { watch, filesIn } = await roundOf((process) => (process.write('a.txt', 'half'), untilKilled(process)));
  const [snapshot, exited] = await watch(50);

  expect(await filesIn(snapshot.tree)).toEqual({ 'a.txt': 'half' });
  expect(exited).toMatchObject({ type: 'agent-exited', exitCode: null });
});

test('an agent that fails at once, having changed nothing, is a fault and not a score', async () => {
  const { watch } = await roundOf(({ onStdout }) => (onStdout(Buffer.from('agent: not found')), 127));
  await expect(watch()).rejects.toThrow('the agent could not start: it exited with code 127');
});

test('events are given again until the trace holds them, and the agent starts once', async () => {
  let starts = 0;
  const { next, watch } = await roundOf(() => (starts++, 0));

  expect(await next()).toEqual(await next());
  await watch();
  expect(starts).toBe(1);
});

test('an interrupted round stays open, and its agent starts again', async () => {
  let starts = 0;
  let onStart;
  const started = new Promise((resolve) => (onStart = resolve));
  const { runtime, round, record, next, watch } = await roundOf((process) =>
    ++starts === 1 ? (onStart(), untilKilled(process)) : 0,
  );
  next().catch(() => undefined);
  await started;
  for (let events; (events = await runtime.interruptRound(round.ranMs)).length > 0;) await record(...events);

  expect(round.exited).toBe(false);
  expect((await watch()).at(-1)).toMatchObject({ type: 'agent-exited', exitCode: 0 });
  expect(starts).toBe(2);
});
