// Memory with as many trials at once as LoopsBench has tasks, on its graphs.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { inRepository, megabytes, resolvedRun, Unavailable, writeFiles } from '../tools.js';

const TRIALS = 112;
const ASLEEP_MS = 45_000;
const GRAPHS = process.env.PAWL_BENCH_GRAPHS ?? inRepository('../shared/data/loopsbench-graphs.json');

export default async function* (folder) {
  if (!existsSync(GRAPHS)) throw new Unavailable('set PAWL_BENCH_GRAPHS to a JSON file of graphs');
  const graphs = Object.values(JSON.parse(readFileSync(GRAPHS, 'utf8')));
  for (let n = 0; n < TRIALS; n++) writeFiles(folder, { [`tasks/t${n}/pawl.yaml`]: taskOf(graphs[n % graphs.length]) });
  writeFiles(folder, { 'signs/.keep': '' });
  const signs = join(folder, 'signs');
  const agent = `
    touch asleep; until [ -e ${signs}/wake ]; do sleep 3; done
    for file in requirements/*; do unit=\${file#*/}; echo done | tee \${unit%.yaml} > requirement_patches/\${unit%.yaml}.diff; done`;
  const out = join(folder, 'run');
  const flags = ['--agent-cmd', agent, '--mount', signs, '--concurrency', String(TRIALS), '--sandbox', 'bubblewrap'];
  let ended = false;
  const run = resolvedRun(join(folder, 'tasks'), out, flags).finally(() => (ended = true));
  run.catch(() => undefined);

  const isAsleep = (task) => existsSync(join(out, 'work/trials', task, '1/agent/workspace/asleep'));
  const peak = { own: 0, all: 0 };
  for (let wakeAt = Infinity; !ended; await setTimeout(1000)) {
    const { own, all } = await memory();
    Object.assign(peak, { own: Math.max(peak.own, own), all: Math.max(peak.all, all) });
    if (wakeAt === Infinity && readdirSync(join(folder, 'tasks')).every(isAsleep)) wakeAt = Date.now() + ASLEEP_MS;
    if (Date.now() > wakeAt) writeFiles(signs, { wake: '' });
  }
  await run;
  yield {
    work: `${TRIALS} trials at once: Pawl and Temporal`,
    pawl: megabytes(peak.own),
    target: 'within 1.5 GB',
    met: peak.own <= 1.5e9,
  };
  yield { work: 'the same, with every sandbox, relay and agent', pawl: megabytes(peak.all) };
}

/** A task refuses cycles, so an edge against the listed order is left out. */
function taskOf({ nodes, edges }) {
  const needsOf = (to) => edges.filter((edge) => edge[1] === to && nodes.indexOf(edge[0]) < nodes.indexOf(to));
  const units = nodes.map((id) => [id, { requirement: `Make ${id}.`, needs: needsOf(id).map(([from]) => from) }]);
  const test = 'test -e $PAWL_UNIT';
  return JSON.stringify({ instruction: 'Make them.', test, results: 'exit-code', units: Object.fromEntries(units) });
}

/** Proportional set sizes, in which a page that processes share counts once. */
async function memory() {
  const { stdout } = await execa`ps -A -o pid=,ppid=,comm=`;
  const table = stdout.split('\n').map((row) => row.trim().split(/\s+/));
  const family = table.filter(([, parent, name]) => parent === String(process.pid) && name !== 'ps');
  const pawl = family[0]?.[0];
  for (const [pid] of family) family.push(...table.filter(([, parent]) => parent === pid));
  const sizes = family.map(([pid, , name]) => ({ isOwn: pid === pawl || name === 'temporal', bytes: pssOf(pid) }));
  const sum = (some) => some.reduce((total, { bytes }) => total + bytes, 0);
  return { own: sum(sizes.filter(({ isOwn }) => isOwn)), all: sum(sizes) };
}

function pssOf(pid) {
  try {
    return 1024 * Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
  } catch {
    return 0; // It has just ended.
  }
}
