import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUSYBOX, needsDocker } from './docker.js';
import { needsBubblewrap } from './needs.js';
import { agent, makeTask, roundFile, run, traceOf } from './pawl.js';

test.for(['bubblewrap', 'docker'])('in %s, attempts share one setup and one checkpoint 0', async (sandbox, context) => {
  (sandbox === 'docker' ? needsDocker : needsBubblewrap)(context);
  const [image, installed] = sandbox === 'docker' ? [BUSYBOX, '/installed'] : [undefined, '~/installed'];
  const task = makeTask(
    { a: [] },
    { image, setup: `touch a.one ${installed}`, test: `ls ${installed} && sh check.sh a` },
  );
  const { result, out } = await run(task, [...agent(`ls ${installed} && touch a.two; claim a`), '--attempts', '2']);

  for (const trial of result.trials)
    expect(trial).toMatchObject({ outcome: 'resolved', metrics: { checkpoints: 2, regressionRate: 0 } });
  const logs = [1, 2].flatMap((attempt) => readdirSync(join(out, `trials/task/${attempt}/logs`)));
  expect(logs.sort()).toEqual(['checkpoint-0', 'checkpoint-1', 'checkpoint-1', 'setup.log']);
});

test("the first commit's files are not stored twice, and the repository is whole after a rollback", async () => {
  const task = makeTask({ a: [] }, {}, { 'base/large': Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))) });
  const moves = agent(
    'build a; commit; git gc -q',
    'rm a.one .git/objects/pack/*',
    'git fsck && git show HEAD~:README',
  );
  const { out } = await run(task, [...moves, '--ratchet']);

  expect(traceOf(out).filter(({ type }) => type === 'rolled-back')).toHaveLength(1);
  expect(roundFile(out, 3)).toBe('A task.\n');
  const blobs = readdirSync(join(out, 'blobs'), { recursive: true }).map((name) => statSync(join(out, 'blobs', name)));
  expect(blobs.filter(({ size }) => size >= 60_000)).toHaveLength(1);
});
