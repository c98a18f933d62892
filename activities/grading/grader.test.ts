import { expect, test } from 'vitest';
import { fakeTrial } from '../../e2e/fake-trial.js';
import { Grader } from './grader.js';

/** A trial in which `b` needs `a`. Each has one test, whose outcomes are scripted for each run of the unit. */
async function gradedTrial({ rechecks = 0 } = {}) {
  const failing = { unit: 'a', failed: ['test a'], fault: null };
  const { context, record, save } = await fakeTrial({ needs: { b: ['a'] }, verdicts: [failing] });
  let outcomes = {};
  let ran = [];
  const run = async ({ id }) => {
    ran.push(id);
    const tests = new Map([[`test ${id}`, outcomes[id].shift()]]);
    return { report: { tests, fault: null }, log: { name: id, text: '' } };
  };
  const grader = new Grader(context, async () => ({ withSession: (work) => work({ run }), rechecks, overruled: [] }));
  const signal = new AbortController().signal;
  await record({ type: 'round-started', round: 1 });

  async function checkpoint(scripted) {
    [outcomes, ran] = [scripted, []];
    const { seq, checkpoints } = context.record.standing;
    const tree = await save({ 'work.txt': `${checkpoints}` });
    await record({ type: 'snapshot', trigger: 'timed', tree, content: tree });
    const graded = await grader.checkpoint({ checkpoint: checkpoints, parent: checkpoints - 1, snapshot: seq }, signal);
    await record(...graded.events);
    return { ...graded, event: graded.events.at(-1), ran };
  }
  return { checkpoint, record: context.record };
}

test('a sealed unit is not run, until its prerequisite passes on the same snapshot', async () => {
  const { checkpoint } = await gradedTrial();

  expect(await checkpoint({ a: ['failed'] })).toMatchObject({ ran: ['a'], flipped: [] });
  expect(await checkpoint({ a: ['passed'], b: ['passed'] })).toMatchObject({ ran: ['a', 'b'], flipped: [0, 1] });
});

test('an obligation that fails again on a recheck is a regression, and stays broken until it passes', async () => {
  const { checkpoint, record } = await gradedTrial({ rechecks: 1 });
  await checkpoint({ a: ['passed'], b: ['passed'] });

  const broke = await checkpoint({ a: ['passed'], b: ['failed', 'failed'] });
  expect(broke).toMatchObject({ ran: ['a', 'b', 'b'], flipped: [1], broken: 1 });
  expect(record.openRegressions()).toMatchObject([{ unit: 'b', test: 'test b' }]);
  expect(await checkpoint({ a: ['passed'], b: ['failed'] })).toMatchObject({ flipped: [], broken: 1 });
  expect(await checkpoint({ a: ['passed'], b: ['passed'] })).toMatchObject({ flipped: [1], broken: 0 });
});

test('an obligation that passes on a recheck is flaky, and no regression', async () => {
  const { checkpoint, record } = await gradedTrial({ rechecks: 2 });
  await checkpoint({ a: ['passed'], b: ['passed'] });

  const { event, broken, ran } = await checkpoint({ a: ['passed'], b: ['failed', 'passed'] });

  expect([broken, ran]).toEqual([0, ['a', 'b', 'b']]);
  expect(event.units).toMatchObject([{ unit: 'b', recheck: { flaky: ['test b'] } }]);
  expect(record.openRegressions()).toEqual([]);
});
