// `pawl plan` on large seeded graphs, from the start of the process to its exit.
import assert from 'node:assert/strict';
import { execa } from 'execa';
import { median, megabytes, PAWL, seconds, seeded, times, writeFiles } from '../tools.js';

const SIZES = [5300, 53_000];
const REPEATS = 3;
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** How far back a prerequisite may be. Near ones are the easy case, as most units then share their ancestors. */
const REACHES = { 'among the 50 units before': 50, 'anywhere before': Infinity };

export default async function* (folder) {
  for (const [where, reach] of Object.entries(REACHES)) {
    const measured = [];
    for (const size of SIZES) measured.push(await measure(folder, size, reach));
    const [small, large] = measured;
    yield {
      work: `\`pawl plan\` on 53,000 units, each with three prerequisites ${where} it`,
      pawl: `${seconds(large.ms)}, ${megabytes(large.bytes)}`,
      baseline: `${seconds(small.ms)}, ${megabytes(small.bytes)} for 5,300`,
      result: `${times(large.ms / small.ms)} the time, ${times(large.bytes / small.bytes)} the memory`,
    };
  }
}

async function measure(folder, size, reach) {
  const below = seeded();
  const nodes = Array.from({ length: size }, (_, unit) => ({ id: `u${unit}` }));
  const edgeTo = (unit) => ({ from: `u${unit - 1 - below(Math.min(unit, reach))}`, to: `u${unit}` });
  const ends = nodes.flatMap((_, unit) => (unit === 0 ? [] : [unit, unit, unit]));
  const edges = ends.map(edgeTo);
  const planned = edges.map((edge, index) => (below(4) === 0 ? edgeTo(ends[index]) : edge));
  writeFiles(folder, {
    'truth.json': JSON.stringify({ nodes, edges }),
    'plan.json': JSON.stringify({ nodes, edges: planned }),
  });
  const args = ['--import', REPORT_MEMORY, PAWL, 'plan', 'plan.json', '--against', 'truth.json'];
  const runs = [];
  while (runs.length < REPEATS) runs.push(await execa('node', args, { cwd: folder }));
  assert.equal(/Edge F1 +(\S+)/.exec(runs[0].stdout)?.[1], edgeF1(planned, edges).toFixed(2));
  return {
    ms: median(runs.map(({ durationMs }) => durationMs)),
    bytes: 1024 * median(runs.map(({ stderr }) => Number(stderr.split('\n').at(-1)))),
  };
}

function edgeF1(...lists) {
  const [planned, actual] = lists.map((edges) => new Set(edges.map(({ from, to }) => `${from} ${to}`)));
  return (2 * [...planned].filter((edge) => actual.has(edge)).length) / (planned.size + actual.size);
}
