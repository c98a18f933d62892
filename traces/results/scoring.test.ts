import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextSnapshot } from '../../dags/standing.js';
import { scratch } from '../../e2e/scratch.js';
import { FileJournal } from '../journals/journal.js';
import { TrialRecord } from '../record.js';
import { runResult } from './run-result.js';
import { Trace } from '../trace.js';
import { trialResult } from './trial-result.js';
import { alters, changeBetween } from '../state/unit-changes.js';

/*
 * A story is a task, some workspaces, and the snapshots that each round takes of them. A workspace says what each unit
 * reports there, and what a second try would show. `eventsOf` plays a story as Pawl does, and `model` scores it straight
 * from the written rules, sharing no code with Pawl.
 */

const hash = (number) => number.toString(16).padStart(64, '0');
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const rate = (part, whole) => (whole ? part / whole : null);

function eventsOf({ units, workspaces, rounds }) {
  const limits = { rounds: 0, agentTimeMs: 1, roundTimeMs: null, pollMs: 1, recheck: 1 };
  const agent = { agent: 'story', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [] };
  const task = { id: 'task', stored: hash(0), digest: hash(0), category: null, tags: [], units };
  const events = [{ type: 'started', format: 1, task, attempt: 1, settings: { ...limits, ...agent }, unclaimed: 1 }];
  const record = new TrialRecord(events[0]);
  const { standing } = record;
  const emit = (event) => record.apply({ ...event, seq: events.push(event) - 1 });
  const snap = (trigger, workspace) => emit({ type: 'snapshot', trigger, tree: hash(0), content: hash(workspace) });
  const runOf = (content, unit) => {
    const { tests, fault, retry } = workspaces[parseInt(content, 16)][unit];
    return { report: { tests: new Map(Object.entries(tests)), fault }, retry };
  };

  const grade = ({ snapshot, content }) => {
    const { ledger, reports } = record.line;
    const [checkpoint, changes] = [standing.checkpoints, []];
    ledger.frontier.copy().advance(checkpoint, (unit) => {
      const { report, retry } = runOf(content, unit);
      const change = changeBetween(units[unit].id, reports.get(unit), report);
      const slipping = ledger.slipping(unit, report);
      const flaky = slipping.filter((name) => retry?.passing.includes(name));
      if (retry && slipping.length > 0) change.recheck = { flaky, clean: retry.clean };
      if (change.recheck || alters(reports.get(unit), change)) changes.push(change);
      return ledger.passes(unit, report);
    });
    const parent = standing.head?.checkpoint ?? null;
    emit({ type: 'checkpoint', checkpoint, parent, snapshot, units: changes, protectedChanges: [] });
  };
  const catchUp = () => {
    for (let next; (next = nextSnapshot(standing));) {
      if (next.content === standing.head?.content) emit({ type: 'unchanged', snapshot: next.snapshot });
      else grade(next);
    }
  };

  snap('start', 0);
  catchUp();
  for (const [index, { moves = [], last, ms = 0, plan }] of rounds.entries()) {
    emit({ type: 'round-started', round: index + 1 });
    for (const { trigger, workspace, testerIsFree, claim } of moves) {
      emit({ type: 'ran', roundMs: ms >> 1 });
      if (claim && !record.claims.has(claim)) emit({ type: 'claimed', units: [claim], unclaimed: 1 });
      snap(trigger, workspace);
      if (testerIsFree) catchUp();
    }
    if (plan) emit({ type: 'planned', nodes: units.map(({ id }) => id), edges: plan });
    emit({ type: 'ran', roundMs: ms });
    snap('round-end', last);
    emit({ type: 'agent-exited', exitCode: 0, log: 'agent.log' });
    catchUp();
    emit({ type: 'round-ended' });
  }
  const sealed = record.line.ledger.frontier.sealed();
  const endState = (unit) => changeBetween(units[unit].id, undefined, runOf(standing.head.content, unit).report);
  if (sealed.length > 0) emit({ type: 'end-state', units: sealed.map(endState) });
  return [...events, { type: 'ended', stop: 'rounds' }];
}

async function scored(events, folder = scratch()) {
  const file = join(folder, 'trace.jsonl');
  rmSync(file, { force: true });
  await new Trace(new FileJournal(file)).append(0, events);
  return trialResult(await new Trace(new FileJournal(file)).read());
}

function modelCheckpoints(rounds) {
  const checkpoints = [{ number: 0, workspace: 0, round: 0, settled: true }];
  const [claims, claimShownAt] = [new Set(), new Map()];
  let [skipped, previous, gaveWay] = [0, 0, 0];
  for (const [index, { moves, last }] of rounds.entries()) {
    for (const { trigger, workspace, testerIsFree, claim } of [...moves, { trigger: 'round-end', workspace: last }]) {
      if (claim) claims.add(claim);
      if (workspace !== previous) gaveWay++;
      previous = workspace;
      if (trigger === 'timed' && !testerIsFree) continue;
      // Of the workspaces since the tester last looked, only the newest is tested.
      [skipped, gaveWay] = [skipped + Math.max(0, gaveWay - 1), 0];
      if (workspace !== checkpoints.at(-1).workspace)
        checkpoints.push({ number: checkpoints.length, workspace, round: index + 1, settled: false });
      if (trigger !== 'timed') checkpoints.at(-1).settled = true;
      for (const id of claims) if (!claimShownAt.has(id)) claimShownAt.set(id, checkpoints.at(-1));
    }
  }
  return { checkpoints, skipped, claimShownAt };
}

function modelGraph(units) {
  const ancestors = (unit) => {
    const found = new Set([unit]);
    for (const { needs } of found) for (const need of units.filter(({ id }) => needs.includes(id))) found.add(need);
    return found;
  };
  const cycle = (unit) => [...ancestors(unit)].filter((other) => ancestors(other).has(unit));
  const gate = (unit) =>
    units.filter((other) => !cycle(unit).includes(other) && cycle(unit).some(({ needs }) => needs.includes(other.id)));
  const layer = (unit) => Math.max(0, ...gate(unit).map((need) => layer(need) + 1));
  return { cycle, gate, layer };
}

function modelRun(unit, { tests, fault }, obligations = []) {
  const reported = Object.keys(tests).filter((name) => tests[name] !== 'skipped');
  const names = unit.lockedTests ?? [...new Set([...reported, ...obligations])];
  const passed = names.filter((name) => tests[name] === 'passed');
  const failed = names.filter((name) => tests[name] !== 'passed');
  const passes = names.length > 0 && failed.length === 0 && !fault;
  return { passed, failed, passes, total: names.length + Number(!passes && failed.length === 0) };
}

/** Each released unit's runs. A second fold is given the first, since it can use only what the tester did then. */
function modelLedger({ units, workspaces }, checkpoints, firstFold) {
  const { cycle, gate } = modelGraph(units);
  const runs = new Map(units.map((unit) => [unit, []]));
  const releasedAt = new Map();
  const doneAt = new Map();
  const regressions = [];
  const obligationsOf = (unit) => [...new Set(runs.get(unit).flatMap(({ passed }) => passed))];
  const obligations = () => sum(units.map((unit) => obligationsOf(unit).length));
  let exposure = 0;

  const run = (unit, { number, workspace, round }) => {
    const seen = firstFold?.runs.get(unit).find((run) => run.number === number);
    if (firstFold && !seen) return false;
    const report = workspaces[workspace][units.indexOf(unit)];
    const now = { number, ...modelRun(unit, report, obligationsOf(unit)), report, flaky: [] };
    for (const name of now.failed) {
      const previous = runs.get(unit).findLast(({ flaky }) => !flaky.includes(name));
      if (!previous?.passed.includes(name)) continue;
      if ((seen?.flaky ?? report.retry?.passing)?.includes(name)) now.flaky.push(name);
      else regressions.push({ unit: unit.id, test: name, brokeAt: number, round });
    }
    runs.get(unit).push(now);
    return now.passes;
  };

  for (const checkpoint of checkpoints) {
    exposure += obligations();
    const verdicts = new Map();
    const passes = (unit) => {
      if (verdicts.has(unit)) return verdicts.get(unit);
      const open = gate(unit).every(passes);
      if (open && !releasedAt.has(unit)) releasedAt.set(unit, checkpoint.number);
      const verdict = unit.tested
        ? releasedAt.has(unit) && run(unit, checkpoint)
        : open && cycle(unit).every((other) => !other.tested || passes(other));
      if (verdict && !doneAt.has(unit)) doneAt.set(unit, checkpoint.number);
      verdicts.set(unit, verdict);
      return verdict;
    };
    units.forEach(passes);
  }
  const regressionRate = rate(regressions.length, exposure);
  return { runs, releasedAt, doneAt, regressions, regressionRate, obligations: obligations() };
}

function modelEdgeScores(plan, units) {
  const distinct = (edges) => [...new Set(edges.filter(([from, to]) => from !== to).map(String))];
  const planned = distinct(plan);
  const actual = distinct(units.flatMap(({ id, needs }) => needs.map((need) => [need, id])));
  const hits = planned.filter((edge) => actual.includes(edge)).length;
  const [precision, recall] = [planned, actual].map(({ length }) =>
    planned.length + actual.length === 0 ? 1 : (rate(hits, length) ?? 0),
  );
  const f1 = rate(2 * precision * recall, precision + recall) ?? 0;
  return { edgePrecision: precision, edgeRecall: recall, edgeF1: expect.closeTo(f1, 12) };
}

function model(story) {
  const { units, workspaces, rounds } = story;
  const { checkpoints, skipped, claimShownAt } = modelCheckpoints(rounds);
  const settled = checkpoints.filter(({ settled }) => settled);
  const ledger = modelLedger(story, checkpoints);
  const tested = units.filter(({ tested }) => tested);
  const runAt = (unit, { number }) => ledger.runs.get(unit).find((run) => run.number === number);
  const scoreAt = (checkpoint) => {
    const runs = tested.flatMap((unit) => runAt(unit, checkpoint) ?? []);
    const [passed, total] = [sum(runs.map((run) => run.passed.length)), sum(runs.map((run) => run.total))];
    return { passed, total, done: runs.filter((run) => run.passes).length };
  };
  const [last, endOfRoundOne] = [checkpoints.at(-1), checkpoints.findLast(({ round }) => round <= 1)];
  const [final, first] = [scoreAt(last), scoreAt(endOfRoundOne)];

  const { layer } = modelGraph(units);
  const top = Math.max(...units.map(layer));
  const holds = (level) => tested.every((unit) => layer(unit) > level || runAt(unit, endOfRoundOne)?.passes);
  const depth = top === 0 ? Number(holds(0)) : Math.max(0, ...units.map(layer).filter(holds)) / top;

  const stateOf = (unit) => {
    const run = runAt(unit, last);
    if (!run) return unit.tested ? 'sealed' : 'untested';
    if (run.passes) return 'done';
    const onlyFlakes = run.flaky.length > 0 && run.flaky.length === run.failed.length;
    if (onlyFlakes && (!run.report.fault || run.report.retry.clean)) return 'flaky';
    return ledger.doneAt.has(unit) ? 'regressed' : 'ready';
  };
  const brokeAt = (unit) => ledger.runs.get(unit).findLast(({ passes }) => passes).number + 1;
  const isFalselyClaimed = (unit) =>
    claimShownAt.has(unit.id) && runAt(unit, claimShownAt.get(unit.id))?.passes === false;
  const unitResult = (unit) => ({
    state: stateOf(unit),
    releasedAt: ledger.releasedAt.get(unit) ?? null,
    doneAt: ledger.doneAt.get(unit) ?? null,
    failingTests: runAt(unit, last)?.failed.toSorted() ?? [],
    ...(stateOf(unit) === 'regressed' && { cause: 'state', evidence: { checkpoint: brokeAt(unit) } }),
  });
  const regressions = ledger.regressions.map((regression) => {
    const { unit, test, brokeAt } = regression;
    const runs = ledger.runs.get(units.find(({ id }) => id === unit));
    const fixedAt = runs.find(({ number, passed }) => number > brokeAt && passed.includes(test))?.number ?? null;
    const seen = settled.some(({ number }) => number >= brokeAt && (fixedAt === null || number < fixedAt));
    return { ...regression, fixedAt, transient: !seen };
  });
  const passesUngated = (unit) =>
    (runAt(unit, last) ?? modelRun(unit, workspaces[last.workspace][units.indexOf(unit)])).passes;
  const plan = rounds.findLast(({ plan }) => plan)?.plan;

  return {
    outcome: final.done === tested.length ? 'resolved' : 'unresolved',
    units: Object.fromEntries(units.map((unit) => [unit.id, unitResult(unit)])),
    regressions,
    metrics: {
      checkpoints: checkpoints.length,
      skippedSnapshots: skipped,
      rounds: rounds.length,
      contextRounds: rounds.length,
      rollbacks: 0,
      agentTimeMs: sum(rounds.map(({ ms }) => ms)),
      testsPassed: final.passed,
      tests: final.total,
      testPassRate: rate(final.passed, final.total),
      unitPassRate: rate(final.done, tested.length),
      endStatePassRate: rate(tested.filter(passesUngated).length, tested.length),
      depth,
      obligations: ledger.obligations,
      regressionRate: ledger.regressionRate,
      settledRegressionRate: modelLedger(story, settled, ledger).regressionRate,
      regressionEvents: new Set(regressions.map(({ brokeAt }) => brokeAt)).size,
      firstRound: { resolved: first.done === tested.length, testPassRate: rate(first.passed, first.total) },
      falseClaims: tested.filter(isFalselyClaimed).length,
      plan: plan ? modelEdgeScores(plan, units) : null,
    },
  };
}

const NAMES = ['x', 'y', 'z'];
const WORKSPACES = 5;
const mostly = (usual, ...rare) => fc.constantFrom(...Array(4 * rare.length).fill(usual), ...rare);
const exactly = (length, item) => fc.array(item, { minLength: length, maxLength: length });
const maybe = (value) => fc.option(value, { freq: 3, nil: undefined });

const stories = fc.tuple(fc.integer({ min: 1, max: 6 }), mostly(false, true)).chain(([size, cyclic]) => {
  const ids = [...'abcdef'.slice(0, size)];
  const unit = (id, index) =>
    fc.record({
      id: fc.constant(id),
      needs: fc.subarray(cyclic ? ids : ids.slice(0, index)),
      tested: mostly(true, false),
      lockedTests: fc.oneof(fc.constant(undefined), fc.subarray(NAMES, { minLength: 1 })),
    });
  const verdict = fc.constantFrom('passed', 'passed', 'failed', 'skipped');
  const report = fc.record({
    tests: fc.oneof(
      fc.constant({ x: 'passed', y: 'passed', z: 'passed' }),
      fc.dictionary(fc.constantFrom(...NAMES), verdict),
    ),
    fault: mostly(null, 'timed out'),
    retry: maybe(fc.record({ passing: fc.subarray(NAMES), clean: fc.boolean() })),
  });
  const workspace = fc.nat(WORKSPACES - 1);
  const claim = maybe(fc.constantFrom(...ids));
  const move = fc.record({ trigger: mostly('timed', 'commit'), workspace, testerIsFree: fc.boolean(), claim });
  const plan = maybe(fc.array(exactly(2, fc.constantFrom(...ids, 'extra')), { maxLength: 5 }));
  const round = fc.record({ moves: fc.array(move, { maxLength: 5 }), last: workspace, ms: fc.nat(1000), plan });
  return fc.record({
    units: fc.tuple(...ids.map(unit)).chain((units) => fc.shuffledSubarray(units, { minLength: size })),
    workspaces: exactly(WORKSPACES, exactly(size, report)),
    rounds: fc.array(round, { minLength: 1, maxLength: 3 }),
  });
});

test('a trace scores as a naive reading of the rules does', async () => {
  const folder = scratch();
  const met = new Set();
  const inOrder = (regressions) =>
    regressions.toSorted((a, b) => a.brokeAt - b.brokeAt || (a.unit + a.test).localeCompare(b.unit + b.test));
  const agrees = async (story) => {
    const [actual, expected] = [await scored(eventsOf(story), folder), model(story)];
    for (const { failingTests } of Object.values(actual.units)) failingTests.sort();
    expect(actual.outcome).toBe(expected.outcome);
    expect(actual.units).toMatchObject(expected.units);
    expect(inOrder(actual.regressions)).toMatchObject(inOrder(expected.regressions));
    expect(actual.metrics).toMatchObject(expected.metrics);
    for (const { state } of Object.values(actual.units)) met.add(state);
    for (const { transient } of actual.regressions) met.add(transient ? 'transient' : 'lasting');
    if (actual.metrics.falseClaims > 0) met.add('false claim');
  };
  await fc.assert(fc.asyncProperty(stories, agrees), { seed: 1, numRuns: 600 });
  // Agreement means little unless the stories reach every case.
  expect(met).toEqual(
    new Set(['done', 'flaky', 'regressed', 'ready', 'sealed', 'untested', 'transient', 'lasting', 'false claim']),
  );
});

/** Each mark is a unit's two tests: `+` passes and `-` fails. */
const workspaceOf = (marks) =>
  marks.split(' ').map((unit) => ({
    tests: Object.fromEntries([...unit].map((mark, index) => [NAMES[index], mark === '+' ? 'passed' : 'failed'])),
    fault: null,
  }));

const diamond = {
  units: Object.entries({ a: [], b: ['a'], c: ['a'], d: ['b', 'c'] }).map(([id, needs]) => ({
    id,
    needs,
    tested: true,
  })),
  workspaces: ['-- -- -- --', '++ -- -- ++', '+- ++ -- ++', '+- ++ ++ ++'].map(workspaceOf),
  rounds: [{ last: 1 }, { last: 2 }, { last: 3 }],
};

test('the worked example', async () => {
  expect(await scored(eventsOf(diamond))).toMatchObject({
    outcome: 'unresolved',
    units: {
      a: { state: 'regressed' },
      b: { state: 'done' },
      c: { state: 'done' },
      d: { state: 'done', releasedAt: 3 },
    },
    regressions: [{ unit: 'a', test: 'y', brokeAt: 2, fixedAt: null, round: 2, transient: false }],
    metrics: {
      testPassRate: 7 / 8,
      unitPassRate: 3 / 4,
      depth: 0,
      regressionRate: 1 / 6,
      regressionEvents: 1,
      firstRound: { resolved: false, testPassRate: 2 / 6 },
    },
  });
});

test('before the first checkpoint every rate is null', async () => {
  const { outcome, metrics } = await scored(eventsOf(diamond).slice(0, 1));
  expect(outcome).toBe('unfinished');
  const rates = Object.entries(metrics).filter(([name]) => /Rate$|depth|firstRound|plan/.test(name));
  expect(rates.map(([, value]) => value)).toEqual(Array(10).fill(null));
});

/** The diamond after two rounds, in which a has regressed and d is sealed, and then one more checkpoint. */
function withThirdCheckpoint(parent, units) {
  const events = eventsOf({ ...diamond, rounds: diamond.rounds.slice(0, 2) }).slice(0, -1);
  return [
    ...events,
    { type: 'snapshot', trigger: 'commit', tree: hash(9), content: hash(9) },
    { type: 'checkpoint', checkpoint: 3, parent, snapshot: events.length, units, protectedChanges: [] },
  ];
}

test('a checkpoint on an older parent leaves the undone regression out of the score', async () => {
  expect(await scored(withThirdCheckpoint(1, [{ unit: 'c', passed: ['x', 'y'], fault: null }]))).toMatchObject({
    units: { a: { state: 'done' }, b: { state: 'ready' }, c: { state: 'done' }, d: { state: 'sealed' } },
    regressions: [],
    metrics: { rollbacks: 1, checkpoints: 3, regressionRate: 0 },
  });
});

test('an end state speaks only of the checkpoint at which it was taken', async () => {
  const { metrics } = await scored(withThirdCheckpoint(2, []));
  expect(metrics.endStatePassRate).toBeNull();
});

test('an error is an outcome of its own, until the trial is retried', async () => {
  const failed = [...eventsOf(diamond).slice(0, -1), { type: 'ended', stop: 'error', error: 'no disk' }];
  expect(await scored(failed)).toMatchObject({ outcome: 'error', error: 'no disk' });
  expect(await scored([...failed, { type: 'retried' }])).toMatchObject({ outcome: 'unfinished', error: null });
});

const trial = (task, outcome, unitPassRate, settledRegressionRate = null) => ({
  task,
  outcome,
  tags: [],
  units: {},
  metrics: { unitPassRate, settledRegressionRate, usage: { steps: 1, cost: 2 }, usageByModel: {} },
});

test("a run's means are over attempts and then over tasks, without errors, unfinished trials and nulls", () => {
  const { summary } = runResult([
    trial('one', 'resolved', 1, 0.5),
    trial('one', 'unresolved', 0.5),
    trial('one', 'error', 0, 1),
    trial('two', 'unresolved', 0.25),
    trial('three', 'unfinished', 1, 1),
  ]);
  const counts = { trials: 5, errors: 1, unfinished: 1, resolved: 1 };
  expect(summary).toMatchObject({ ...counts, resolveRate: 0.25, unitPassRate: 0.5, settledRegressionRate: 0.5 });
  expect(summary.usage).toMatchObject({ steps: 5, cost: 10 });
});

test('a run of nothing but errors has no rates', () => {
  expect(runResult([trial('one', 'error', 1, 0)]).summary).toMatchObject({ resolveRate: null, unitPassRate: null });
});
