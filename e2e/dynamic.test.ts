import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL, makeTask, pawl, roundFile, run, stateOf, traceOf, until } from './pawl.js';
import { scratch } from './scratch.js';

const DONE = 'touch $PAWL_UNIT.one $PAWL_UNIT.two; echo done > requirement_patches/$PAWL_UNIT.diff';
const parallelAgents = (planner: string, worker: string) => [
  '--loop',
  'dynamic',
  '--agent-cmd',
  `if [ $PAWL_ROLE = planner ]; then\n${planner}\nelse\n${worker}\nfi`,
];
const plan = (...edges: string[][]) =>
  `echo '${JSON.stringify({ nodes: [...new Set(edges.flat())].map((id) => ({ id })), edges: edges.map(([from, to]) => ({ from, to })) })}' > agent_plans/plan.json`;
/** Waits until this many workers have come to the same place, which shows that they run at once. */
const meet = (folder: string, count: number) =>
  `touch ${folder}/$PAWL_UNIT; until [ $(ls ${folder} | wc -l) -ge ${count} ]; do sleep 0.05; done`;

function jobsOf(out: string) {
  const trace = traceOf(out);
  const unitOf = (round: number) => trace.find((event) => event.type === 'job-started' && event.round === round).unit;
  return trace
    .filter(({ type }) => type === 'job-closed')
    .map(({ round, verdict }) => ({ round, unit: unitOf(round), verdict }));
}

async function lastFiles(out: string, trial) {
  const folder = join(scratch(), 'files');
  await pawl([
    'checkout',
    out,
    'task',
    String(traceOf(out).findLast(({ type }) => type === 'checkpoint').checkpoint),
    folder,
  ]);
  expect(trial.outcome).toBe('resolved');
  return folder;
}

test('workers follow the plan side by side, and lose nothing to a conflict, a gate or a kill in mid-merge', async () => {
  const [room, signs, out] = [scratch(), scratch(), join(scratch(), 'run')];
  const build = `[ ! -e broken ] || { echo it is broken; echo no check.sh; exit 1; }; [ ! -e d.one ] || [ -e ${signs}/go ] || { touch ${signs}/merging; sleep 600; }`;
  const task = makeTask(
    { a: [], b: [], c: [], d: ['a', 'b'] },
    { build },
    { 'base/list': 'top\n\nmiddle\n\nbottom\n' },
  );
  const worker = `case $PAWL_UNIT in
    a|b) if grep -q '^<<<<<<<' list; then grep -v '^[<=>]' list > mended; mv mended list
         else ${meet(room, 3)}; sed -i.old "s/top/top $PAWL_UNIT/" list; rm list.old; fi;;
    c) if [ -e broken ]; then rm broken; else ${meet(room, 3)}; echo c >> list; touch broken; fi;;
    d) ls a.one b.one || exit;;
  esac; ${DONE}`;
  const first = pawl(['run', task, '--out', out, ...LOCAL, ...parallelAgents(plan(['a', 'd'], ['b', 'd']), worker)]);
  await until(() => existsSync(join(signs, 'merging')));
  first.kill('SIGKILL');
  await first;
  writeFileSync(join(signs, 'go'), '');
  const [trial] = JSON.parse((await pawl(['resume', out, '--json'])).stdout).trials;

  expect(trial).toMatchObject({
    protocol: 'blind',
    stop: 'claimed',
    regressions: [],
    metrics: { rounds: 7, firstRound: null },
  });
  expect(
    readFileSync(join(await lastFiles(out, trial), 'list'), 'utf8')
      .split('\n')
      .sort()
      .join(),
  ).toBe(',,,bottom,c,middle,top a,top b');
  const jobs = jobsOf(out);
  expect(jobs.map(({ verdict }) => verdict).sort()).toEqual(['conflict', 'kept', 'kept', 'kept', 'kept', 'refused']);
  const refusal = roundFile(out, jobs.findLast(({ unit }) => unit === 'c').round, 'prompt.md');
  expect(refusal).toMatch(/requirements\/c\.yaml[^]*it is broken/);
  expect(refusal).not.toContain('check.sh');
  expect(readdirSync(join(out, 'work/trials/task'))).toEqual([]);
});

test('by the true graph, no merge may break an obligation, and a unit that never passes holds its dependants back', async () => {
  const task = makeTask({ a: [], b: ['a'], c: ['a'], d: ['c'] });
  const worker = `case $PAWL_UNIT in
    b) if grep -q 'a: two' "$PAWL_PROMPT" && [ -e b.one ]; then touch a.two; else rm a.two; fi;;
    c) echo $PAWL_ROUND > c.one; exit;;
  esac; ${DONE}`;
  const { trial, out } = await run(task, [
    ...parallelAgents('exit 1', worker),
    '--route',
    'dag',
    '--workers',
    '2',
    '--rounds',
    '2',
  ]);

  expect(stateOf(trial)).toEqual({ a: 'done', b: 'done', c: 'ready', d: 'sealed' });
  expect(trial).toMatchObject({
    protocol: 'assisted',
    stop: 'rounds',
    regressions: [],
    metrics: { rounds: 5, rollbacks: 1 },
  });
  expect(jobsOf(out).flatMap(({ unit, verdict }) => (unit === 'b' ? [verdict] : []))).toEqual(['regressed', 'kept']);
});

test("the workers' times add up to the trial's, and no more", async () => {
  const task = makeTask({ a: [], b: [] });
  const { trial } = await run(task, [
    ...parallelAgents(':', 'touch $PAWL_UNIT.one $PAWL_UNIT.two; sleep 600'),
    '--agent-time',
    '2s',
  ]);
  expect(trial).toMatchObject({ outcome: 'resolved', stop: 'time', metrics: { rounds: 3 } });
});
