import { setTimeout } from 'node:timers/promises';
import { MockActivityEnvironment } from '@temporalio/testing';
import { expect, test } from 'vitest';
import { withSharedTries } from './tries.js';

function counting(work: () => unknown) {
  let calls = 0;
  const { count } = withSharedTries({
    async count() {
      const call = ++calls;
      await work();
      return call;
    },
  });
  return (activityId: string, ...args: unknown[]) => new MockActivityEnvironment({ activityId }).run(count, ...args);
}

test('a second try joins one that is still at work, and other work is apart', async () => {
  const run = counting(() => setTimeout(100));
  expect(await Promise.all([run('1', 'a'), run('1', 'a'), run('2', 'b')])).toEqual([1, 1, 2]);
  expect(await run('3', 'a')).toBe(3);
});

test('a result is kept for the next try of that activity alone, in case Temporal never got it', async () => {
  const run = counting(() => {});
  expect([await run('1'), await run('1'), await run('2')]).toEqual([1, 1, 2]);
});
