// Trivial trials in Pawl, Inspect AI and Harbor, so that what is timed is the harness.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { openDocker } from '../docker.js';
import { harbor, HARBOR_VERSION } from '../rivals/harbor.js';
import { inspect, INSPECT_VERSION, requireEngineForInspect } from '../rivals/inspect.js';
import { withCompose } from '../rivals/install.js';
import { pawl } from '../rivals/pawl.js';
import { seconds, times } from '../tools.js';

const INSPECT = { name: `Inspect AI ${INSPECT_VERSION}`, harness: inspect };
const HARBOR = { name: `Harbor ${HARBOR_VERSION}`, harness: harbor };

export default async function* rivals(folder) {
  const count = trialCount();
  yield* race([INSPECT], { folder, count, sandbox: 'local', env: {} });

  const docker = await openDocker();
  try {
    await requireEngineForInspect(docker.env);
    const env = await withCompose(docker.env, join(folder, 'docker-config'));
    yield* race([INSPECT, HARBOR], { folder, count, sandbox: 'docker', env });
  } finally {
    docker.close();
  }
}

function trialCount() {
  const asked = process.env.PAWL_BENCH_TRIALS || '100';
  if (!/^[1-9]\d*$/.test(asked)) throw new Error(`PAWL_BENCH_TRIALS is "${asked}": give a whole number above 0`);
  return Number(asked);
}

async function* race(others, job) {
  const ours = await timeWarm(pawl, job);
  for (const { name, harness } of others) {
    const theirs = await timeWarm(harness, job);
    yield {
      work: `${job.count} trivial trials, \`${job.sandbox}\` sandbox`,
      pawl: seconds(ours),
      baseline: `${name}: ${seconds(theirs)}`,
      result: `${times(theirs / ours)} as fast`,
      target: 'ahead',
      met: ours < theirs,
    };
  }
}

/** A first trial, untimed, pays for what a harness does only once on a machine. */
async function timeWarm(harness, job) {
  await time(harness, { ...job, count: 1 });
  return time(harness, job);
}

async function time(harness, job) {
  const { ms, passed } = await harness({ ...job, folder: mkdtempSync(join(job.folder, `${harness.name}-`)) });
  if (passed !== job.count) throw new Error(`${harness.name} passed ${passed} of ${job.count} trials`);
  return ms;
}
