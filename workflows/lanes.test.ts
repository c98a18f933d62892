import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inLanes } from './lanes.js';

test('after a failure, the items in hand are finished and no more are begun', async () => {
  const finished: number[] = [];
  const work = async (item: number) => {
    if (item === 2) throw new Error('two failed');
    finished.push(await setTimeout(10, item));
  };
  await expect(inLanes(3, [1, 2, 3, 4, 5], work)).rejects.toThrow('two failed');
  expect(finished).toEqual([1, 3]);
});

test('each item is worked on once', async () => {
  const finished: number[] = [];
  await inLanes(2, [1, 2, 3, 4, 5], async (item) => void finished.push(await setTimeout(1, item)));
  expect(finished.sort()).toEqual([1, 2, 3, 4, 5]);
});
