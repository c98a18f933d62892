import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUSYBOX, needsDocker } from './docker.js';
import { needsBubblewrap } from './needs.js';
import { agent, pawl, processesWith, run, taskFiles, until } from './pawl.js';
import { scratch } from './scratch.js';

// The long version: PAWL_CHAOS_KILLS=50 npx vitest run e2e/chaos
const KILLS = Number(process.env.PAWL_CHAOS_KILLS ?? 4);
const SEED = 2026;
const DIAMOND = { a: [], b: ['a'], c: ['a'], d: ['b', 'c'] };

/** Each round ends the same however often it is started, and wherever it was cut. */
const MOVES = agent(
  `build a; sleep 0.3001; build d; echo '{"nodes": ["a", "b"], "edges": [{"from": "a", "to": "b"}]}' > agent_plans/plan.json; claim a d`,
  'build b; sleep 0.3001; rm -f a.two; claim b',
  'touch a.two; sleep 0.3001; rm -f b.one',
  'build c; sleep 0.3001; claim c',
);
const FLAGS = [...MOVES, '--poll', '0', '--rounds', '4', '--concurrency', '2'];

const timesAside = (result) =>
  JSON.parse(JSON.stringify(result, (key, value) => (/Ms$/.test(key) ? undefined : value)));
const tracesSize = (out: string) =>
  readdirSync(join(out, 'trials')).reduce(
    (size, task) => size + readFileSync(join(out, 'trials', task, '1/trace.jsonl')).length,
    0,
  );

async function killServerOf(pid: number) {
  const { stdout } = await execa('pgrep', ['-P', String(pid), '-f', 'start-dev'], { reject: false });
  if (stdout) process.kill(Number(stdout.split('\n')[0]), 'SIGKILL');
  return stdout !== '';
}

test(
  'killed at random moments, a run ends as the unbroken one does, and leaves nothing behind',
  { timeout: 60_000 * (3 + KILLS) },
  async (context) => {
    needsBubblewrap(context);
    needsDocker(context);
    const tasks = scratch({
      ...taskFiles(DIAMOND, {}, {}, 'on-host'),
      ...taskFiles(DIAMOND, { image: BUSYBOX }, {}, 'in-docker'),
    });
    const unbroken = timesAside((await run(tasks, FLAGS)).result);
    expect(unbroken.trials.map(({ regressions }) => regressions.length)).toEqual([2, 2]);

    const blows = fc.sample(
      fc.record({ delayMs: fc.noBias(fc.nat(2500)), victim: fc.noBias(fc.constantFrom('pawl', 'pawl', 'server')) }),
      { seed: SEED, numRuns: KILLS },
    );
    while (blows.length > 0) {
      const out = join(scratch(), 'run');
      let driver = pawl(['run', tasks, '--out', out, '--json', ...FLAGS]);
      const hasEnded = () => driver.exitCode !== null;
      await until(() => existsSync(join(out, 'run.json')));

      while (blows.length > 0) {
        // The delay counts from the driver's first write, or most blows would fall while it is still loading.
        const size = tracesSize(out);
        await until(() => hasEnded() || tracesSize(out) > size);
        await setTimeout(blows[0].delayMs);
        if (hasEnded()) break;
        if (blows[0].victim === 'server') {
          if (await killServerOf(driver.pid)) blows.shift();
          continue;
        }
        blows.shift();
        driver.kill('SIGKILL');
        await driver;
        driver = pawl(['resume', out, '--json']);
      }

      const { stdout, stderr, exitCode } = await driver;
      expect(exitCode, stderr).toBe(0);
      expect(timesAside(JSON.parse(stdout))).toEqual(unbroken);
      for (const trial of unbroken.trials)
        expect(existsSync(join(out, 'trials', trial.task, '1/result.json'))).toBe(true);
      const namespaces = [...readFileSync(join(out, 'pawl.log'), 'utf8').matchAll(/"namespace":"([^"]+)"/g)].map(
        ([, name]) => name,
      );
      for (const mark of [out, 'sleep 0.3001', ...new Set(namespaces)]) expect(await processesWith(mark)).toEqual([]);
      const ids = (await execa`docker ps --all --quiet`).stdout.split('\n').filter(Boolean);
      expect((await execa('docker', ['inspect', ...ids], { reject: false })).stdout).not.toContain(out);
      expect(readFileSync('/proc/mounts', 'utf8')).not.toContain(out);
    }
  },
);
