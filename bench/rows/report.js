// Writes the reports of large seeded traces, and opens them in Chromium.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { median, PAWL, seconds, seeded, Unavailable, writeFiles } from '../tools.js';

const CHROMIUM = process.env.PAWL_TEST_CHROMIUM ?? '/usr/bin/chromium';
const TRIALS = [
  { name: 'long', size: 320, testedEvery: 1, checkpoints: 6000 },
  { name: 'wide', size: 36_000, testedEvery: 120, checkpoints: 300 },
];
const ROUNDS = 30;
const REPEATS = 3;
const STEP_MS = 10_000;

const below = seeded();
const hash = (number) => number.toString(16).padStart(64, '0');

function unitsOf({ size, testedEvery }) {
  const need = (unit) => `u${unit - 1 - below(Math.min(unit, 40 * testedEvery))}`;
  return Array.from({ length: size }, (_, unit) => ({
    id: `u${unit}`,
    needs: unit === 0 ? [] : [...new Set([need(unit), need(unit)])],
    tested: unit % testedEvery === 0,
  }));
}

/** An agent that builds nine tenths of the units in order, and now and then breaks one for a while. */
function traceOf(trial) {
  const units = unitsOf(trial);
  const tested = units.filter(({ tested }) => tested).map(({ id }) => id);
  const lines = [];
  let now = Date.UTC(2026, 0, 1);
  const write = (type, body) => lines.push(JSON.stringify({ seq: lines.length, at: new Date(now), type, ...body })) - 1;
  const test = (checkpoint, trigger, changes) => {
    const snapshot = write('snapshot', { trigger, tree: hash(checkpoint), content: hash(checkpoint) });
    const parent = checkpoint === 0 ? null : checkpoint - 1;
    write('checkpoint', { checkpoint, parent, snapshot, units: changes, protectedChanges: [] });
  };
  const change = (unit, verdict, tests = ['one', 'two', 'three']) => ({ unit, [verdict]: tests, fault: null });

  const task = { id: trial.name, stored: null, digest: null, category: null, tags: [], units };
  const limits = { rounds: ROUNDS, agentTimeMs: 1e9, roundTimeMs: null, pollMs: STEP_MS, recheck: 0 };
  const settings = { agent: 'synthetic', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [], ...limits };
  write('started', { format: 1, task, attempt: 1, settings, unclaimed: tested.length });
  test(
    0,
    'start',
    tested.map((unit) => change(unit, 'failed')),
  );
  const perRound = trial.checkpoints / ROUNDS;
  const usage = { inputTokens: 20_000, outputTokens: 500, cachedTokens: 0, cacheWriteTokens: 0, cost: 0.02 };
  let [built, broken] = [0, null];
  for (let round = 1; round <= ROUNDS; round++) {
    write('round-started', { round });
    for (let step = 1; step <= perRound; step++) {
      const checkpoint = (round - 1) * perRound + step;
      now += STEP_MS;
      write('model-call', {
        provider: 'mock',
        model: 'mock',
        id: null,
        ...usage,
        compaction: below(2 * perRound) === 0,
      });
      write('ran', { roundMs: step * STEP_MS });
      const changes = [];
      if (built > 0 && below(40) === 0) {
        const unit = broken ?? tested[below(built)];
        changes.push(change(unit, broken ? 'passed' : 'failed', ['two']));
        broken = broken ? null : unit;
      }
      if (built < (0.9 * tested.length * checkpoint) / trial.checkpoints) {
        write('claimed', { units: [tested[built]], unclaimed: tested.length - built - 1 });
        changes.push(change(tested[built++], 'passed'));
      }
      test(checkpoint, step === perRound ? 'round-end' : 'timed', changes);
    }
    write('round-ended');
  }
  write('ended', { stop: 'rounds' });
  return `${lines.join('\n')}\n`;
}

async function medianOf(measure) {
  const times = [];
  while (times.length < REPEATS) times.push(await measure());
  return median(times);
}

/** From the start of navigation until the first frame with the charts is painted. */
async function msToOpen(browser, report) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  await page.goto(pathToFileURL(report).href);
  await page.waitForFunction('document.querySelector(".uplot canvas")');
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  const ms = await page.evaluate('performance.now()');
  await page.close();
  return ms;
}

export default async function* (folder) {
  if (!existsSync(CHROMIUM)) throw new Unavailable(`there is no ${CHROMIUM}; set PAWL_TEST_CHROMIUM`);
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    for (const trial of TRIALS) {
      const [run, report] = [join(folder, trial.name), join(folder, `${trial.name}.html`)];
      writeFiles(run, { [`trials/${trial.name}/1/trace.jsonl`]: traceOf(trial) });
      const writing = await medianOf(async () => (await execa`node ${PAWL} report ${run} --out ${report}`).durationMs);
      const opening = await medianOf(() => msToOpen(browser, report));
      const [units, checkpoints] = [trial.size, trial.checkpoints].map((count) => count.toLocaleString('en-US'));
      yield {
        work: `the report of ${units} units and ${checkpoints} checkpoints`,
        pawl: `written in ${seconds(writing)}, opens in ${seconds(opening)}`,
        result: `${(statSync(report).size / 1e6).toFixed(1)} MB`,
      };
    }
  } finally {
    await browser.close();
  }
}
