import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { makePlaces } from '../sandbox/sandbox.js';
import { TestCommands } from './test-command.js';

const REPORT = '<testsuite><testcase name="adds"/></testsuite>';

function commandsIn(folder) {
  const places = makePlaces(folder);
  const run = async (command, { env }) =>
    spawnSync('sh', ['-c', command], { cwd: places.workspace, env: { ...process.env, ...env } }).status;
  const task = { results: 'junit', reports: ['out/*.xml'], testTimeoutMs: 60_000 };
  return new TestCommands(task, { places, run }, folder, new AbortController().signal);
}

const verdictsOf = async (commands, command) => [
  ...((await commands.test(command, 'unit')).reading?.tests.values() ?? []),
];

// Were the next three to throw, an agent could turn a failure into an `error`, which is in no rate.

test("the agent's own report is not read, even from a read-only folder", async () => {
  const folder = scratch({ 'workspace/out/forged.xml': REPORT });
  chmodSync(join(folder, 'workspace/out'), 0o555);
  expect(await verdictsOf(commandsIn(folder), 'true')).toEqual([]);
});

test('a report is read whatever its mode', async () => {
  const command = `mkdir out; echo '${REPORT}' > out/a.xml; chmod 0 out/a.xml`;
  expect(await verdictsOf(commandsIn(scratch()), command)).toEqual(['passed']);
});

test("an earlier unit's report is not read, even if it locked the folder", async () => {
  const commands = commandsIn(scratch());
  expect(await verdictsOf(commands, `echo '${REPORT}' > "$PAWL_REPORT"`)).toEqual(['passed']);
  await commands.build('chmod 0 ../exchange');
  expect(await verdictsOf(commands, 'true')).toEqual([]);
});
