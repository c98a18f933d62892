// The start of a trial in a large workspace, one more checkpoint after a one-file edit, and the store after many.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { IMAGE, openDocker } from '../docker.js';
import { median, megabytes, msBetween, resolvedRun, seconds, seeded, times, traceOf, writeFiles } from '../tools.js';

const FILES = 50_000;
const CHECKPOINTS = { bubblewrap: Number(process.env.PAWL_BENCH_CHECKPOINTS ?? 1000), docker: 50 };
const ROUNDS = 100;
const TEST = 'test -s src/0/0/0';
const EDIT = 'echo $n >> src/$((n % 50))/$((n / 50 % 10))/$((n % 97))';
const CLAIM = 'echo done > requirement_patches/a.diff';
const IN_FILES = `in ${FILES.toLocaleString('en')} files`;

export default async function* (folder) {
  const task = writeTask(join(folder, 'large'));
  yield await start(folder);

  const inBubblewrap = await oneMoreCheckpoint(folder, 'bubblewrap', []);
  const onHost = await copyOnHost(folder);
  yield faster(`one more checkpoint ${IN_FILES}, bubblewrap`, inBubblewrap, onHost, 10);
  const [store, copy] = [await onDisk(join(folder, 'bubblewrap/blobs')), await onDisk(join(task, 'base'))];
  yield {
    work: `the store after ${CHECKPOINTS.bubblewrap.toLocaleString('en')} such checkpoints`,
    pawl: megabytes(store),
    baseline: `${megabytes(copy)}, one copy`,
    result: times(store / copy),
    target: 'at most 1.5×',
    met: store / copy <= 1.5,
  };
  yield faster(`one more round with its checkpoint ${IN_FILES}`, await oneMoreRound(folder), onHost, 15);

  const docker = await openDocker();
  try {
    const ms = await oneMoreCheckpoint(folder, 'docker', ['--image', IMAGE], docker.env);
    const work = `one more checkpoint ${IN_FILES}, docker`;
    yield faster(work, ms, onHost, 10);
    yield faster(work, ms, await copyInContainer(folder, docker.env), 10, 'in a container');
  } finally {
    await docker.close();
  }
}

function writeTask(task) {
  const below = seeded();
  for (let n = 0; n < FILES; n++) {
    // Random bytes, so that neither equal files nor compression flatter the store.
    const path = `base/src/${Math.floor(n / 1000)}/${Math.floor(n / 100) % 10}/${n % 100}`;
    writeFiles(task, { [path]: randomBytes(1000 + below(6000)) });
  }
  writeFiles(task, {
    'pawl.yaml': `instruction: Edit.\ntest: ${TEST}\nresults: exit-code\nunits: {a: {requirement: Edit.}}`,
  });
  return task;
}

/** From the start of the command to the start of the agent, which prints the time. */
async function start(folder) {
  let copies = 0;
  const baseline = await medianMs(() => execa('cp', ['-a', 'large/base', `copy-${copies++}`], { cwd: folder }));
  // Their writing must not still be going on while Pawl is timed.
  await execa`sync`;
  const began = Date.now();
  const flags = ['--agent-cmd', `date +%s%3N; ${CLAIM}`, '--sandbox', 'bubblewrap'];
  await resolvedRun(join(folder, 'large'), join(folder, 'start'), flags);
  const ms = Number(readFileSync(join(folder, 'start/trials/large/1/rounds/1/agent.log'), 'utf8')) - began;
  return {
    work: `the start of a trial ${IN_FILES}`,
    pawl: seconds(ms),
    baseline: `${seconds(baseline)}, one \`cp -a\``,
    result: times(ms / baseline),
    target: 'at most 4×',
    met: ms / baseline <= 4,
  };
}

async function oneMoreCheckpoint(folder, sandbox, flags, env) {
  const count = CHECKPOINTS[sandbox];
  const agent = `for n in $(seq ${count}); do ${EDIT}; sh "$PAWL_SNAPSHOT"; done; ${CLAIM}`;
  const out = join(folder, sandbox);
  const all = ['--agent-cmd', agent, '--poll', '1h', '--sandbox', sandbox, ...flags];
  await resolvedRun(join(folder, 'large'), out, all, { env });

  // From the first edit's snapshot to the last edit's verdict, which is a little more than the checkpoints between.
  const trace = traceOf(out, 'large');
  const first = trace.find(({ trigger }) => trigger === 'commit');
  const last = trace.find(({ checkpoint }) => checkpoint === count);
  return msBetween(first, last) / (count - 1);
}

async function oneMoreRound(folder) {
  const agent = `n=$PAWL_ROUND; ${EDIT}; [ $n != ${ROUNDS} ] || ${CLAIM}`;
  const flags = ['--agent-cmd', agent, '--rounds', String(ROUNDS), '--sandbox', 'bubblewrap'];
  await resolvedRun(join(folder, 'large'), join(folder, 'rounds'), flags);
  const ends = traceOf(join(folder, 'rounds'), 'large').filter(({ type }) => type === 'round-ended');
  return msBetween(ends[0], ends[ROUNDS - 1]) / (ROUNDS - 1);
}

function faster(work, ms, baseline, target, where = 'on the host') {
  return {
    work,
    pawl: seconds(ms),
    baseline: `${seconds(baseline)}, a full copy ${where}`,
    result: `${times(baseline / ms)} faster`,
    target: `${target}× faster`,
    met: baseline / ms >= target,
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
