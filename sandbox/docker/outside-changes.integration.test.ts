import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { BUSYBOX, needsDocker, TOOLBOX } from '../../e2e/docker.js';
import { openSandbox } from '../../e2e/open-sandbox.js';
import { writeFiles } from '../../e2e/scratch.js';
import { docker } from './index.js';

const open = (Dockerfile) =>
  openSandbox(docker, {
    build: { key: randomUUID(), dockerfile: 'Dockerfile', writeContext: async (to) => writeFiles(to, { Dockerfile }) },
  });

beforeEach((context) => needsDocker(context));

test.for([BUSYBOX, TOOLBOX])('a second change to a file outside the places shows, in %s', async (image) => {
  const { sandbox, spec, run } = await open(`FROM ${image}\nVOLUME /data`);
  await run('mkdir /state; for file in "/state/a b" /data/db /dev/shm/lock; do echo 1 > "$file"; done');
  let before = await sandbox.changesOutside();
  await run('cat /state/* /data/db; touch /state/gone /data/gone here /tmp/here; rm /state/gone /data/gone');
  expect(await sandbox.changesOutside()).toBe(before);

  for (const change of [
    'touch -r /state/* /tmp/time && echo 2 > "/state/a b" && touch -r /tmp/time /state/*',
    'chmod 700 /state',
    'echo 2 > /data/db',
    'echo 2 > /dev/shm/lock',
  ]) {
    expect(await run(change)).toEqual({ exitCode: 0, output: '' });
    const after = await sandbox.changesOutside();
    expect(after, change).not.toBe(before);
    before = after;
  }
  expect(readdirSync(join(spec.folder, 'exchange'))).toEqual([]);
});

test('an image that cannot describe its files never seems unchanged', async () => {
  const { sandbox } = await open(`FROM ${TOOLBOX}\nRUN rm /bin/stat`);
  expect(await sandbox.changesOutside()).not.toBe(await sandbox.changesOutside());
});
