import { expect, test } from 'vitest';
import { noop } from '../../agents/noop.js';
import { LOCAL, makeTask, run } from '../../e2e/pawl.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import { RunFolder } from '../../traces/run-folder.js';
import { TrialContext } from './context.js';
import { TrialRuntime } from './runtime.js';

test('parts that could not be made are made again, and then kept', async () => {
  const { out } = await run(makeTask({ a: [] }), ['--agent', 'noop', '--rounds', '1', ...LOCAL]);
  const deps = { run: await RunFolder.open(out), agents: [noop], sandboxes: SANDBOXES };
  const runtime = new TrialRuntime(await TrialContext.open(deps, 'trials/task/1'));
  const make = () => Promise.resolve({ close: () => Promise.resolve() });

  await expect(runtime.keep(() => Promise.reject(new Error('not yet')))).rejects.toThrow('not yet');
  expect(await runtime.keep(make)).toBe(await runtime.keep(make));
});
