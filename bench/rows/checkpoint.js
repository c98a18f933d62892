// One more checkpoint after a one-file edit in a large workspace, and the store after many.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { IMAGE, openDocker } from '../docker.js';
import { median, megabytes, resolvedRun, seconds, seeded, times, traceOf, writeFiles } from '../tools.js';

const FILES = 50_000;
const CHECKPOINTS = { bubblewrap: Number(process.env.PAWL_BENCH_CHECKPOINTS ?? 1000), docker: 50 };
const TEST = 'test -s src/0/0/0';

export default async function* (folder) {
  const task = join(folder, 'large');
  const below = seeded();
  for (let n = 0; n < FILES; n++) {
    // Random bytes, so that neither equal files nor compression flatter the store.
    const path = `base/src/${Math.floor(n / 1000)}/${Math.floor(n / 100) % 10}/${n % 100}`;
    writeFiles(task, { [path]: randomBytes(1000 + below(6000)) });
  }
  writeFiles(task, {
    'pawl.yaml': `instruction: Edit.\ntest: ${TEST}\nresults: exit-code\nunits: {a: {requirement: Edit.}}`,
  });

  yield await oneMore(folder, 'bubblewrap', [], copyOnHost);
  const [store, copy] = [await onDisk(join(folder, 'bubblewrap/blobs')), await onDisk(join(task, 'base'))];
  yield {
    work: `the store after ${CHECKPOINTS.bubblewrap.toLocaleString('en')} such checkpoints`,
    pawl: megabytes(store),
    baseline: `${megabytes(copy)}, one copy`,
    result: times(store / copy),
    target: 'at most 1.5×',
    met: store / copy <= 1.5,
  };
  const docker = await openDocker();
  yield await oneMore(folder, 'docker', ['--image', IMAGE], copyInContainer, docker.env).finally(docker.close);
}

async function oneMore(folder, sandbox, flags, fullCopy, env) {
  const count = CHECKPOINTS[sandbox];
  const agent = `
    for n in $(seq ${count}); do echo $n >> src/$((n % 50))/$((n / 50 % 10))/$((n % 97)); sh "$PAWL_SNAPSHOT"; done
    echo done > requirement_patches/a.diff`;
  const out = join(folder, sandbox);
  const all = ['--agent-cmd', agent, '--poll', '1h', '--sandbox', sandbox, ...flags];
  await resolvedRun(join(folder, 'large'), out, all, { env });

  // From the first edit's snapshot to the last edit's verdict, which is a little more than the checkpoints between.
  const trace = traceOf(out, 'large');
  const first = trace.find(({ trigger }) => trigger === 'commit');
  const last = trace.find(({ checkpoint }) => checkpoint === count);
  const ms = (Date.parse(last.at) - Date.parse(first.at)) / (count - 1);
  const baseline = await fullCopy(folder, env);
  return {
    work: `one more checkpoint in ${FILES.toLocaleString('en')} files, ${sandbox}`,
    pawl: seconds(ms),
    baseline: `${seconds(baseline)}, a full copy`,
    result: `${times(baseline / ms)} faster`,
    target: '10× faster',
    met: baseline / ms >= 10,
  };
}

const copyScript = (base) => `rm -rf tester && cp -a ${base} tester && cd tester && ${TEST}`;

function copyOnHost(cwd) {
  return medianMs(() => execa('sh', ['-c', copyScript('large/base')], { cwd }));
}

/** As in the LoopsBench harness: a container that stays up copies from a mounted snapshot into its own file system. */
async function copyInContainer(folder, env) {
  const docker = execa({ env });
  const mount = `${join(folder, 'large/base')}:/snapshot:ro`;
  const { stdout: container } = await docker`docker run --detach --network none --volume ${mount} ${IMAGE} sleep 3600`;
  const copy = () => docker`docker exec --workdir / ${container} sh -c ${copyScript('/snapshot')}`;
  return medianMs(copy).finally(() => docker`docker rm --force ${container}`);
}

/** The first copy finds nothing to empty, and is left out. */
async function medianMs(copy) {
  const tries = [];
  while (tries.length < 6) tries.push((await copy()).durationMs);
  return median(tries.slice(1));
}

async function onDisk(folder) {
  return parseInt((await execa`du -s --block-size=1 ${folder}`).stdout);
}
