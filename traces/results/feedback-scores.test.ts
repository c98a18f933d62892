import { expect, test } from 'vitest';
import { FORMATS } from '../../cli/compare/formats.js';
import { recordedTrials } from '../../engine/replay/recorded-run.js';
import { scratch } from '../../e2e/scratch.js';
import { compareRuns } from '../comparison/comparison.js';
import { RunFolder } from '../run-folder.js';

const hash = (number) => number.toString(16).padStart(64, '0');
const LIMITS = { rounds: 3, agentTimeMs: 1, roundTimeMs: null, pollMs: 0, recheck: 1 };
const SETTINGS = { agent: 'a', model: null, loop: 'ralph', sandbox: 'local', mounts: [], env: [], ...LIMITS };

/** Each string is a task of one unit, and each letter a round: Resolved, Not, or Undone. An E ends it in an error. */
async function runOf(tasks: string[], settings = {}, header = {}, last = []) {
  const run = new RunFolder(scratch());
  for (const [index, rounds] of tasks.entries()) {
    const units = [{ id: 'u', needs: [], tested: true }];
    const task = { id: `t${index}`, stored: hash(0), digest: hash(0), category: null, tags: [], units };
    const events = [
      { type: 'started', format: 1, task, attempt: 1, settings: { ...SETTINGS, ...settings }, unclaimed: 1, ...header },
    ];
    let head = null;
    const check = (checkpoint, passes) => {
      const snapshot =
        events.push({ type: 'snapshot', trigger: 'round-end', tree: hash(checkpoint), content: hash(checkpoint) }) - 1;
      const change = { unit: 'u', [passes ? 'passed' : 'failed']: ['x'], fault: null };
      events.push({ type: 'checkpoint', checkpoint, parent: head, snapshot, units: [change], protectedChanges: [] });
    };
    check(0, false);
    head = 0;
    for (const [at, letter] of [...rounds.replace('E', '')].entries()) {
      const round = at + 1;
      if (at > 0) events.push({ type: 'feedback', round, text: `after ${at}` });
      events.push({ type: 'round-started', round });
      check(round, letter === 'R');
      if (letter !== 'U') head = round;
      else
        events.push({
          type: 'rolled-back',
          checkpoint: head,
          content: hash(head),
          restorePoint: hash(0),
          unclaimed: 1,
        });
      events.push({ type: 'round-ended' });
    }
    const ended = { type: 'ended', stop: rounds.includes('E') ? 'error' : 'rounds' };
    await run.trace(`trials/${task.id}/1`).append(0, [...events, ...last, ended]);
    run.release(`trials/${task.id}/1`);
  }
  return run;
}

const replayOf = (turns: string) => ({
  replay: {
    ...{ run: 'reference', agent: 'r', model: null },
    turns: [...turns].map((turn) => ({
      tree: hash(0),
      content: hash(0),
      claims: [],
      resolved: turn === 'R',
      feedback: null,
    })),
  },
});
const feedbackOf = async (run) => (await (await run).score()).summary.feedback;

test('mrr and recall go by the first resolved round, and leave errors out', async () => {
  expect(await feedbackOf(runOf(['R', 'NRN', 'NNN', 'NNNR', 'RE']))).toEqual({ mrr: 1.75 / 4, recall: 3 / 4 });
  expect(await feedbackOf(runOf(['RE']))).toEqual({ mrr: null, recall: null });
});

test('a static trial counts where the agent or the reference first passed, and its outcome is its own', async () => {
  const { summary, trials } = await (await runOf(['R', 'NN'], {}, replayOf('NR'))).score();
  expect(summary).toMatchObject({ feedback: { mrr: 3 / 4, recall: 1 }, resolveRate: 1 / 2, replayOf: 'reference' });
  expect(trials[1]).toMatchObject({ outcome: 'unresolved', resolvedInRound: null, mode: 'static', loop: 'replay' });
});

test('they are unknown for an imported run, and for a replay that was regraded by other tests', async () => {
  const imported = { trial: 't', failureMode: '', inputTokens: null, outputTokens: null, unknown: [] };
  const regradedFrom = { run: 'old', digest: hash(1) };
  for (const header of [{ imported }, { ...replayOf('R'), regradedFrom }])
    expect(await feedbackOf(runOf(['R'], {}, header))).toEqual({ mrr: null, recall: null });
});

test('under dynamic, the round is the most tries of any unit, and round 1 has no score', async () => {
  const jobs = ['x regressed', 'y kept', 'x conflict', 'x kept'].flatMap((job, index) => {
    const [[unit, verdict], round] = [job.split(' '), index + 2];
    return [
      { type: 'job-started', round, unit, brief: '', allowanceMs: 1, files: hash(0), base: hash(0) },
      { type: 'job-closed', round, verdict },
    ];
  });
  const { summary, trials } = await (await runOf(['R', 'N'], { loop: 'dynamic', workers: 4 }, {}, jobs)).score();
  expect(trials.map(({ resolvedInRound }) => resolvedInRound)).toEqual([2, null]);
  expect(trials[0]).toMatchObject({ loop: 'dynamic', route: 'plan', workers: 4, protocol: 'blind' });
  expect(summary).toMatchObject({ feedback: { mrr: 1 / 4 }, firstRoundResolveRate: null, firstRoundInterval: null });
});

test('a recording follows the line that was kept, and ends where it first passed', async () => {
  const recorded = await recordedTrials(await runOf(['NURR', 'NE']));
  expect(recorded.get('t0')[0].turns).toMatchObject([
    { tree: hash(1), resolved: false, feedback: 'after 1' },
    { tree: hash(1), content: hash(1), resolved: false, feedback: 'after 2' },
    { tree: hash(3), resolved: true },
  ]);
  expect(recorded.get('t1')).toEqual([]);
  await expect(recordedTrials(await runOf(['N'], { loop: 'dynamic' }))).rejects.toThrow(/workers' turns/);
  await expect(recordedTrials(await runOf(['N'], {}, replayOf('N')))).rejects.toThrow(/itself a replay/);
});

test('every format warns of a mix, and three agents get a rank correlation', async () => {
  const live = { a: ['R', 'R'], b: ['NR', 'NNN'], c: ['NNR', 'NNN'] };
  const replayed = { a: ['R', 'NR'], b: ['NNN', 'NNN'], c: ['NR', 'NNN'] };
  const runs = [];
  for (const agent of ['a', 'b', 'c']) {
    runs.push([`live-${agent}`, await runOf(live[agent], { agent })]);
    runs.push([`static-${agent}`, await runOf(replayed[agent], { agent }, replayOf('NNN'))]);
  }
  const comparison = await compareRuns(runs);
  expect(comparison.correlations).toMatchObject([
    { replayOf: 'reference', agents: 3, tasks: 2, mrr: expect.closeTo(0.5), recall: expect.closeTo(Math.sqrt(3) / 2) },
  ]);
  expect(comparison.differences[0].mixed).toBe('live and static');
  for (const format of Object.values(FORMATS)) {
    expect(format(comparison).join('\n')).toMatch(/mixes blind results \(live-a.*\n.*mixes live results/);
  }
  expect((await compareRuns(runs.slice(0, 5))).correlations).toEqual([]);
  expect((await compareRuns([runs[0], runs[2]])).warnings).toEqual([]);
});
