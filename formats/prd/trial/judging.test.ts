import { statfsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { judgeWith } from './judging.js';

vi.mock('node:fs', async (original) => ({ ...(await original()), statfsSync: vi.fn() }));

test('a criterion that failed on a full disk, or as Pawl stopped, gets no score', async () => {
  const stopper = new AbortController();
  const judgeOn = () => judgeWith({ deps: { run: { path: 'run' } } }, null, stopper.signal, async () => ({ score: 0 }));
  statfsSync.mockReturnValue({ bavail: 2 ** 20, bsize: 4096 });
  expect(await judgeOn()).toEqual({ result: { score: 0 }, spent: [] });
  statfsSync.mockReturnValueOnce({ bavail: 0, bsize: 4096 });
  await expect(judgeOn()).rejects.toMatchObject({ type: 'disk-full' });
  stopper.abort();
  await expect(judgeOn()).rejects.toMatchObject({ name: 'AbortError' });
});
