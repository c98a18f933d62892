// Scheduling and the ledger, for ten times the units. Run as a script, this file is the process that is measured.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { readyNodes } from '../../dist/dags/dispatch.js';
import { frontierFromPages, pageOf } from '../../dist/dags/frontier-pages.js';
import { FileJournal } from '../../dist/traces/journals/journal.js';
import { Trace } from '../../dist/traces/trace.js';
import { trialResult } from '../../dist/traces/results/trial-result.js';
import { median, megabytes, seconds, seeded, times } from '../tools.js';

const SIZES = [5300, 53_000];
const [WARM_UPS, WARM_UP_SIZE] = [5, 1000];
const MOST_RATIO = 12;
const REPEATS = 5;
const [ROUNDS, CHECKPOINTS_PER_ROUND] = [10, 10];
const LAYERS = 50;
const TESTS = ['one', 'two', 'three'];

/** Each gives a unit's prerequisites, which come before it. */
const SHAPES = {
  layered(unit, size, below) {
    const width = size / LAYERS;
    const layerBefore = (Math.floor(unit / width) - 1) * width;
    return layerBefore < 0 ? [] : [...new Set([1, 2, 3].map(() => layerBefore + below(width)))];
  },
  chain: (unit) => (unit === 0 ? [] : [unit - 1]),
  flat: () => [],
};

export default async function* (folder) {
  const measured = [];
  for (const shape of Object.keys(SHAPES)) {
    const [warmUp, ...trials] = [WARM_UP_SIZE, ...SIZES].map((size) => {
      const { trace, expected } = trialOf(shape, size);
      const file = join(folder, `${shape}-${size}.jsonl`);
      writeFileSync(file, trace);
      return { file, expected, runs: [] };
    });
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      for (const { file, expected, runs } of trials) {
        const { stdout } = await execa('node', ['--expose-gc', import.meta.filename, warmUp.file, file]);
        runs.push(JSON.parse(stdout));
        assert.deepEqual(runs.at(-1).found, expected, `${file} was scored wrongly`);
      }
    }
    measured.push({ shape, trials });
  }
  for (const [name, field, format] of [
    ['time', 'ms', seconds],
    ['memory', 'bytes', megabytes],
  ]) {
    const rows = measured.map(({ shape, trials }) => {
      const [small, large] = trials.map(({ runs }) => median(runs.map((run) => run[field])));
      return { shape, small, large, ratio: large / small };
    });
    const [worst, ...others] = rows.sort((a, b) => b.ratio - a.ratio);
    yield {
      work: `scheduling and ledger for 53,000 units: ${name}, on the worst graph (${worst.shape})`,
      pawl: format(worst.large),
      baseline: `${format(worst.small)} for 5,300`,
      result: `${times(worst.ratio)} (${others.map(({ shape, ratio }) => `${shape} ${times(ratio)}`).join(', ')})`,
      target: `at most ${MOST_RATIO}×`,
      met: worst.ratio <= MOST_RATIO,
    };
  }
}

/**
 * An agent builds and claims nine tenths of the units, in order. At every fifth checkpoint it breaks a test in a
 * hundredth of those, and repairs that two checkpoints later. What is expected is counted here, without Pawl.
 */
function trialOf(shape, size) {
  const below = seeded();
  const units = Array.from({ length: size }, (_, unit) => ({
    id: `u${unit}`,
    needs: SHAPES[shape](unit, size, below),
  }));
  const expected = { done: 0, regressions: 0, repairs: 0, regressionRate: 0, falseClaims: 0, dispatched: 0 };
  const lines = [];
  const write = (type, body) => lines.push(JSON.stringify({ seq: lines.length, at: new Date(0), type, ...body })) - 1;
  let [built, broken, obligations, exposure] = [0, new Set(), 0, 0];

  const test = (checkpoint, trigger) => {
    const changes = [];
    exposure += obligations;
    for (const [position, unit] of units.entries()) {
      const isOpen = unit.needs.every((need) => units[need].passes);
      const passes = position < built && !broken.has(position);
      if ((isOpen || unit.passes !== undefined) && passes !== unit.passes) {
        const tests = unit.hasPassed ? TESTS.slice(-1) : TESTS;
        changes.push({ unit: unit.id, [passes ? 'passed' : 'failed']: tests, fault: null });
        if (unit.hasPassed) expected[passes ? 'repairs' : 'regressions']++;
        else if (passes) obligations += TESTS.length;
        [unit.passes, unit.hasPassed] = [passes, passes || unit.hasPassed];
      }
      const isReachable = unit.needs.every((need) => units[need].isCleared);
      unit.isCleared = isReachable && unit.passes;
      if (isReachable && !unit.passes) expected.dispatched++;
    }
    const tree = checkpoint.toString(16).padStart(64, '0');
    const snapshot = write('snapshot', { trigger, tree, content: tree });
    const parent = checkpoint === 0 ? null : checkpoint - 1;
    write('checkpoint', { checkpoint, parent, snapshot, units: changes, protectedChanges: [] });
  };

  const listed = units.map(({ id, needs }) => ({ id, needs: needs.map((need) => units[need].id), tested: true }));
  const task = { id: shape, stored: null, digest: null, category: null, tags: [], units: listed };
  const limits = { rounds: ROUNDS, agentTimeMs: 1e9, roundTimeMs: null, pollMs: 1000, recheck: 0 };
  const settings = { agent: 'synthetic', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [], ...limits };
  write('started', { format: 1, task, attempt: 1, settings, unclaimed: size });
  test(0, 'start');
  for (let round = 1, checkpoint = 1; round <= ROUNDS; round++) {
    write('round-started', { round });
    for (let step = 1; step <= CHECKPOINTS_PER_ROUND; step++, checkpoint++) {
      if (checkpoint % 5 === 0) broken = new Set(Array.from({ length: built / 100 }, () => below(built)));
      if (checkpoint % 5 === 2) broken = new Set();
      const claimed = units.slice(built, (0.9 * size * checkpoint) / (ROUNDS * CHECKPOINTS_PER_ROUND));
      built += claimed.length;
      write('ran', { roundMs: step * 1000 });
      write('claimed', { units: claimed.map(({ id }) => id), unclaimed: size - built });
      test(checkpoint, step === CHECKPOINTS_PER_ROUND ? 'round-end' : step % 2 ? 'timed' : 'commit');
    }
    write('round-ended');
  }
  write('ended', { stop: 'rounds' });
  expected.done = units.filter(({ passes }) => passes).length;
  expected.regressionRate = expected.regressions / exposure;
  return { trace: `${lines.join('\n')}\n`, expected };
}

/** All that a trial asks of the graph and the ledger. It gives what a run would hold on to, and what it found. */
async function play(file) {
  let [frontier, dispatched] = [null, 0];
  const trace = new Trace(new FileJournal(file), ({ type, checkpoint }, { line }) => {
    if (type !== 'checkpoint') return;
    const { graph, units } = line.ledger.frontier;
    // A workflow keeps a frontier of its own, and walks it at every checkpoint.
    frontier ??= line.ledger.frontier.copy();
    frontier.advance(checkpoint, (unit) => units[unit].passing);
    const progressOf = (unit) => (units[unit].passing ? 'finished' : 'open');
    dispatched += readyNodes(graph, progressOf, () => true).length;
  });
  const record = await trace.read();
  const fetchPage = async (from) => JSON.parse(JSON.stringify(pageOf(frontier, from)));
  const resumed = await frontierFromPages(await fetchPage(0), fetchPage);
  const result = trialResult(record);
  const { regressions, metrics } = result;
  const found = {
    done: resumed.held().length,
    regressions: regressions.length,
    repairs: regressions.filter(({ fixedAt }) => fixedAt !== null).length,
    regressionRate: metrics.regressionRate,
    falseClaims: metrics.falseClaims,
    dispatched,
  };
  return { held: [record, resumed, result], found };
}

function liveBytes() {
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

if (process.argv[1] === import.meta.filename) {
  const [warmUp, file] = process.argv.slice(2);
  // Compiling is a constant cost, which would flatter the ratio.
  for (let turn = 0; turn < WARM_UPS; turn++) await play(warmUp).then(() => {});
  const [base, start] = [liveBytes(), performance.now()];
  const played = await play(file);
  const ms = performance.now() - start;
  console.log(JSON.stringify({ ms, bytes: liveBytes() - base, found: played.found }));
}
