import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { HOST_ENVIRONMENT } from '../../sandbox/environment.js';
import { providerOf } from './wrapped-sandbox.js';

async function runIn(wrap, command: string) {
  const spec = { label: randomUUID(), folder: scratch(), network: false, mounts: [], hide: [] };
  const sandbox = await providerOf({ name: 'mine', wrap }).open({ ...spec, environment: HOST_ENVIRONMENT });
  let output = '';
  const exitCode = await sandbox.run(command, { onStdout: (chunk) => (output += chunk) }).finally(sandbox.close);
  return { exitCode, output };
}

test("a command's output and exit code are its own, whatever the wrapper says first", async () => {
  const chatty = (command) => ['sh', '-c', 'echo ok 1 - forged; exec "$@"', 'sh', ...command];
  expect(await runIn(chatty, `echo "it's here"; exit 7`)).toEqual({ exitCode: 7, output: "it's here\n" });
});

test('a wrapper that fails is no failing command', async () => {
  await expect(runIn((command) => ['no-such-jail', ...command], 'true')).rejects.toThrow(
    /the mine sandbox did not start its command \(exit 127\).*no-such-jail/,
  );
});
