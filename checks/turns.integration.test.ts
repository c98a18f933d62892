import { randomUUID } from 'node:crypto';
import getPort from 'get-port';
import { expect, test, vi } from 'vitest';
import { orderOf } from '../e2e/open-sandbox.js';
import { scratch } from '../e2e/scratch.js';
import { local } from '../sandbox/local.js';
import { Blobs } from '../store/blobs.js';
import { FolderStorage } from '../store/storage.js';
import { EMPTY_TREE } from '../store/tree.js';
import { Tester } from './tester.js';
import { inTurn } from './turns.js';

const { signal } = new AbortController();

async function faultOf(command: string) {
  const task = { build: null, suite: null, results: 'exit-code', reports: [], testTimeoutMs: 60_000, units: [] };
  const environment = await local.prepare(orderOf({ image: null }));
  const spec = { label: randomUUID(), folder: scratch(), network: false, mounts: [], hide: [], environment };
  const blobs = new Blobs(new FolderStorage(scratch()));
  const tester = new Tester({ task, blobs, provider: local, spec, home: EMPTY_TREE });
  const run = await tester.withSession(EMPTY_TREE, signal, (session) =>
    session.run({ id: 'a', test: command, match: [] }),
  );
  return run.report.fault;
}

test('local testers that listen on one port all pass', async () => {
  const listen = `const s = net.createServer().listen(${await getPort()}, '127.0.0.1'); setTimeout(() => s.close(), 500)`;
  expect(await Promise.all([1, 2, 3].map(() => faultOf(`node -e "${listen}"`)))).toEqual([null, null, null]);
});

test('a wait can be given up while another has the turn, and its work never runs', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const first = inTurn(local, signal, () => held);
  const [waiter, work] = [new AbortController(), vi.fn()];
  const waiting = inTurn(local, waiter.signal, work);
  waiter.abort(new Error('cancelled'));
  await expect(waiting).rejects.toThrow('cancelled');
  expect(await inTurn({ isolates: true }, signal, async () => 'no wait')).toBe('no wait');
  release();
  await Promise.all([first, inTurn(local, signal, async () => {})]);
  expect(work).not.toHaveBeenCalled();
});
