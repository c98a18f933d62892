import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';

// Workers of one version share a fleet's queue, so the workflows must replay that version's histories.
// scripts/record-histories.js records them anew, which after a release needs a new version.

Runtime.install({
  logger: new DefaultLogger('ERROR'),
  telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' } } },
});
const folder = join(import.meta.dirname, 'histories');
const workflowBundle = { codePath: join(import.meta.dirname, '../dist/workflow-bundle.js') };
const textOf = (name: string) => gunzipSync(readFileSync(join(folder, name))).toString();

function replay(text: string) {
  const history = JSON.parse(text);
  return Worker.runReplayHistory(
    { workflowBundle },
    history,
    history.events[0].workflowExecutionStartedEventAttributes.workflowId,
  );
}

test.each(readdirSync(folder))('%s replays', async (name) => {
  await expect(replay(textOf(name))).resolves.toBeUndefined();
});

test('a history that the workflow would not have made does not replay', async () => {
  await expect(replay(textOf('fleet-trial.json.gz').replaceAll('"testCheckpoint"', '"prepareTrial"'))).rejects.toThrow(
    /determinis/i,
  );
});
