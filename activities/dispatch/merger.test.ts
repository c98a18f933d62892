import { expect, test } from 'vitest';
import { fakeTrial } from '../../e2e/fake-trial.js';
import { backlogState } from './backlog-state.js';
import { jobStart } from './job-events.js';
import { Merger } from './merger.js';

const { signal } = new AbortController();
const USAGE = { agentMs: 1, spent: { steps: 0, tokens: 0, cost: 0 }, calls: [], toolCalls: 0, compactions: 0 };

/** Jobs 1 and 2, for units `a` and `b`, both begun from the same file. */
async function twoJobs(refusal = null) {
  const trial = await fakeTrial({ files: { text: 'start\n' }, settings: { loop: 'dynamic', workers: 2 } });
  const { context, record, save, empty } = trial;
  const merger = new Merger(context, { refusal: async () => refusal });
  const start = async (round, unit) => record(...(await jobStart(context, { round, unit, allowanceMs: 1 }, signal)));
  const finish = async (round, files, units = []) => {
    await record({
      type: 'job-ended',
      round,
      tree: await save(files),
      restorePoint: empty,
      units,
      session: null,
      ...USAGE,
    });
    const events = await merger.merge(round, signal);
    await record(...events);
    if (events[0].type !== 'merged') return events;
    const { checkpoints, seq, head } = context.record.standing;
    await record(
      {
        type: 'checkpoint',
        checkpoint: checkpoints,
        parent: head.checkpoint,
        snapshot: seq - 1,
        units: [],
        protectedChanges: [],
      },
      { type: 'job-closed', round, verdict: 'kept' },
    );
    return events;
  };
  await start(1, 0);
  await start(2, 1);
  return { ...trial, start, finish };
}

test('work on different files is joined, and a unit is claimed once', async () => {
  const { finish, filesIn } = await twoJobs();
  await finish(1, { text: 'start\n', a: 'a' }, ['a']);
  const [merged, snapshot] = await finish(2, { text: 'start\n', b: 'b' }, ['a', 'b']);

  expect(merged).toEqual({ type: 'merged', round: 2, units: ['b'], unclaimed: 0 });
  expect(await filesIn(snapshot.tree)).toEqual({ text: 'start\n', a: 'a', b: 'b' });
});

test('a job that changed and claimed nothing is idle', async () => {
  const { finish } = await twoJobs();
  expect(await finish(1, { text: 'start\n' })).toEqual([{ type: 'job-closed', round: 1, verdict: 'idle' }]);
});

test("a conflict goes to the unit's next agent, and is refused while its marks remain", async () => {
  const { context, start, finish, filesIn } = await twoJobs();
  await finish(1, { text: 'one\n' });
  const [conflict] = await finish(2, { text: 'two\n' });
  expect(conflict).toMatchObject({ verdict: 'conflict', returned: { conflicts: ['text'] } });

  await start(3, 1);
  const { files, brief } = context.record.jobs.get(3).started;
  expect(brief).toContain(conflict.returned.reason);
  expect((await filesIn(files)).text).toMatch(/<{7}[^]*one[^]*two/);
  expect(await finish(3, await filesIn(files), ['b'])).toMatchObject([{ verdict: 'refused' }]);
});

test("work that the gate refuses is sent back with the gate's reason, and claims nothing", async () => {
  const { context, finish } = await twoJobs('Failing: the build');
  const [refused] = await finish(1, { text: 'broken\n' }, ['a']);

  expect(refused.returned.reason).toContain('Failing: the build');
  expect(backlogState(context)).toMatchObject({ claimed: [], verdicts: [[0, ['refused']]], openJobs: [[2, 1]] });
});

test("the backlog has the agent's plan by position, with a node that names no unit", async () => {
  const { context, record } = await twoJobs();
  await record({
    type: 'planned',
    nodes: ['b', 'think', 'a'],
    edges: [
      ['b', 'think'],
      ['think', 'a'],
    ],
  });
  expect(backlogState(context).plan).toEqual({ needs: [[], [0], [1]], units: [1, null, 0] });
});
