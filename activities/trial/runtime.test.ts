import { expect, test, vi } from 'vitest';
import { TrialRuntime } from './runtime.js';

test('a procedure that could not be opened is opened again, and then kept', async () => {
  const open = vi.fn(() => Promise.resolve({})).mockRejectedValueOnce(new Error('not yet'));
  const context = { agentSide: { folder: '/nowhere' }, store: {}, hooks: {} };
  const runtime = new TrialRuntime(context, { open });

  await expect(runtime.procedureSteps()).rejects.toThrow('not yet');
  expect(await runtime.procedureSteps()).toBe(await runtime.procedureSteps());
});
