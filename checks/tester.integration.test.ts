import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BUSYBOX, needsDocker } from '../e2e/docker.js';
import { needsBubblewrap } from '../e2e/needs.js';
import { orderOf } from '../e2e/open-sandbox.js';
import { scratch } from '../e2e/scratch.js';
import { bubblewrap } from '../sandbox/bubblewrap.js';
import { docker } from '../sandbox/docker/index.js';
import { local } from '../sandbox/local.js';
import { Blobs } from '../store/blobs.js';
import { Directory } from '../store/directory.js';
import { FolderStorage } from '../store/storage.js';
import { EMPTY_TREE } from '../store/tree.js';
import { CommandSession } from './session.js';
import { Pace } from './pace.js';
import { TestCommands } from './test-command.js';
import { Tester } from './tester.js';

vi.mock('../store/tree-stamps.js', () => import('../e2e/small-trees-stamped.js'));

const { signal } = new AbortController();

/** Goes side by side whenever it may, however quick the tests are. */
class Eager extends Pace {
  get mayPayOff() {
    return !this.oneByOne;
  }
  paysOff() {
    return !this.oneByOne;
  }
}

const taskOf = (tests, overrides = {}) => ({
  ...{ build: null, suite: null, results: 'tap', reports: [], testTimeoutMs: 60_000, ...overrides },
  units: tests.map((test, n) => ({ id: `u${n}`, test, match: [] })),
});

async function specOf(provider) {
  const environment = await provider.prepare(orderOf({ image: provider === docker ? BUSYBOX : null }));
  return { label: randomUUID(), folder: scratch(), network: false, mounts: [], hide: [], environment };
}

async function namesReported(session, { units }) {
  session.expect?.(units);
  const names = [];
  for (const unit of units) {
    const { tests, fault } = (await session.run(unit)).report;
    names.push(fault ?? [...tests.keys()].join());
  }
  return names;
}

async function testerOf(provider, task, cores = 3) {
  const blobs = new Blobs(new FolderStorage(scratch()));
  const [spec, pace] = [await specOf(provider), new Eager()];
  const tester = new Tester({ task, blobs, provider, spec, home: EMPTY_TREE, cores }, pace);
  const namesOn = (files = EMPTY_TREE) => tester.withSession(files, signal, (session) => namesReported(session, task));
  return { namesOn, blobs, pace, wentSideBySide: () => existsSync(join(spec.folder, 'beside-1')) };
}

/** The plain way: `cp -a`, one build, and one unit after another. */
async function namesOnFreshCopy(workspace, task) {
  const spec = await specOf(bubblewrap);
  execFileSync('cp', ['-a', workspace, join(spec.folder, 'workspace')]);
  const sandbox = await bubblewrap.open(spec);
  return namesReported(new CommandSession(task, new TestCommands(task, sandbox, spec.folder, signal)), task);
}

const path = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e/a');
/** Every time is set by hand, so an edit often keeps a file's size and time, and only its bytes tell. */
const edit = fc
  .tuple(path, path, fc.constantFrom('x', 'y'), fc.integer({ min: 0, max: 6 }))
  .map(
    ([at, other, text, kind]) =>
      [
        `mkdir -p $(dirname ${at}); [ -L ${at} ] || { echo ${text} > ${at} && touch -d @1000 ${at}; }`,
        `[ ! -f ${at} ] || [ -L ${at} ] || { echo ${text.toUpperCase()} > ${at}; touch -d @1000 ${at}; }`,
        `rm -rf ${at}`,
        `rm -rf ${at}; mkdir -p ${at}`,
        `rm -rf ${at}; ln -s ${text} ${at}`,
        `[ -L ${at} ] || chmod ${text === 'x' ? 700 : 755} ${at}`,
        `mv ${at} ${other}`,
      ][kind],
  );
const leftover = fc.oneof(
  { weight: 5, arbitrary: fc.constant('') },
  { weight: 2, arbitrary: edit },
  { weight: 1, arbitrary: fc.constantFrom('mkdir -p ~/made/$PAWL_UNIT', 'mkdir /tmp/made', 'ln -s x /pawl/made') },
);
/** One test, named for everything that the command can see. */
const LOOK = `seen=$(find . ~ /tmp /pawl -path /pawl/runners -prune -o -type f -printf '%p %m %Ts\\n' -exec cksum {} + -o -printf '%p %y %m %l\\n' | sort | cksum)
  echo 1..1; echo "ok 1 - $seen"`;

test('the kept copies, the scan cache and running side by side give the verdicts of a fresh copy', async (context) => {
  needsBubblewrap(context);
  const ways = new Set();
  const history = fc.array(fc.array(edit, { minLength: 1, maxLength: 5 }), { minLength: 5, maxLength: 5 });
  const units = fc.array(leftover, { minLength: 2, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(history, units, fc.option(edit), async (history, leftovers, build) => {
      const quietly = (script) => `{ :; ${script}\n} 2> /dev/null; true`;
      const task = taskOf(
        leftovers.map((script) => `${LOOK}; ${quietly(script)}`),
        { build: build && quietly(build) },
      );
      const { namesOn, blobs, pace } = await testerOf(bubblewrap, task);
      const workspace = new Directory(scratch(), blobs);
      for (const edits of history) {
        execFileSync('sh', ['-c', quietly(edits.join('\n'))], { cwd: workspace.path });
        const expected = await namesOnFreshCopy(workspace.path, task);
        expect(expected[0]).toMatch(/^\d+ \d+$/);
        expect(await namesOn(await workspace.scan())).toEqual(expected);
      }
      ways.add(pace.oneByOne);
    }),
    { seed: 11, numRuns: Number(process.env.PAWL_PROPERTY_RUNS ?? 10) },
  );
  expect(ways).toEqual(new Set([true, false]));
});

const saying = (text) => `echo 1..1; echo "ok 1 - ${text}"`;

test.for([bubblewrap, docker])(
  'in $name, units that keep to themselves run in copies of their own',
  async (provider, context) => {
    (provider === docker ? needsDocker : needsBubblewrap)(context);
    const tidy = `echo $PAWL_UNIT > mine; sleep 0.2; ${saying('$(cat mine)')}; rm mine; mkdir -p __pycache__`;
    const { namesOn, pace, wentSideBySide } = await testerOf(provider, taskOf([tidy, tidy, tidy]));
    expect(await namesOn()).toEqual(['u0', 'u1', 'u2']);
    expect([wentSideBySide(), pace.oneByOne]).toEqual([true, false]);
  },
);

test('in bubblewrap, a folder under /tmp on the PATH does not stop units from running side by side', async (context) => {
  needsBubblewrap(context);
  const tools = mkdtempSync('/tmp/pawl-test-tools-');
  onTestFinished(() => void (vi.unstubAllEnvs(), rmSync(tools, { recursive: true })));
  writeFileSync(join(tools, 'greet'), '#!/bin/sh\necho hello', { mode: 0o755 });
  vi.stubEnv('PATH', `${tools}:${process.env.PATH}`);
  const { namesOn, pace, wentSideBySide } = await testerOf(bubblewrap, taskOf(Array(3).fill(saying('$(greet)'))));
  expect(await namesOn()).toEqual(Array(3).fill('hello'));
  expect([wentSideBySide(), pace.oneByOne]).toEqual([true, false]);
});

test.for(['/left', '/dev/shm/left'])(
  'in Docker, the next unit sees %s as it would one by one',
  async (file, context) => {
    needsDocker(context);
    const { namesOn } = await testerOf(
      docker,
      taskOf([`echo u0 > ${file}; ${saying('first')}`, saying(`$(cat ${file})`)]),
    );
    expect(await namesOn()).toEqual(['first', 'u0']);
  },
);

test('units run one by one without isolation, on one core, and after a time-out', async (context) => {
  needsBubblewrap(context);
  const task = taskOf([saying('a'), saying('b')]);
  for (const tester of [await testerOf(local, task), await testerOf(bubblewrap, task, 1)]) {
    expect(await tester.namesOn()).toEqual(['a', 'b']);
    expect(tester.wentSideBySide()).toBe(false);
  }
  const { namesOn, pace } = await testerOf(bubblewrap, taskOf(['sleep 60', 'sleep 60'], { testTimeoutMs: 100 }));
  expect(await namesOn()).toEqual(Array(2).fill('the command timed out after 100ms'));
  expect(pace.oneByOne).toBe(true);
});
