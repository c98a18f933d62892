import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { chat } from './model/chat.js';
import { modelServer } from './model/server.js';
import { agent, LOCAL, makeTask, pawl, roundFile, run, traceOf } from './pawl.js';
import { scratch } from './scratch.js';
import { inTurn, SOLVE_A, tinyAgent } from './tiny-agent.js';

test('a replay begins each round from the recorded code and feedback, and feeds no answer forward', async () => {
  const task = makeTask({ a: [], b: [], c: [] });
  const reference = agent('build a; claim a', 'build b', 'build c');
  const recorded = await run(task, [...reference, ...LOCAL, '--feedback', 'status']);
  expect(recorded.trial).toMatchObject({ resolvedInRound: 3, feedback: ['status'], mode: 'live' });

  // Fed forward, round 1's c would resolve it in round 3.
  const look = 'echo saw *.one requirement_patches/*';
  const out = join(scratch(), 'replay');
  const flags = [...agent('build c', look, look), ...LOCAL, '--out', out];
  const { stdout, stderr, exitCode } = await pawl(['run', '--replay', recorded.out, ...flags]);
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toMatch(/Protocol: assisted · static replay of run .*\nMRR 0\.33, recall 100%/);
  expect(roundFile(out, 2)).toContain('saw a.one requirement_patches/a.diff');
  expect(roundFile(out, 3)).toContain('saw a.one b.one requirement_patches/a.diff');
  const told = (folder) => traceOf(folder).flatMap(({ type, text }) => (type === 'feedback' ? [text] : []));
  expect(told(out)).toEqual(told(recorded.out));
  expect(told(out)).toHaveLength(2);

  const { summary, trials } = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'));
  expect(summary).toMatchObject({
    mode: 'static',
    replayOf: 'run',
    resolveRate: 0,
    feedback: { mrr: 1 / 3, recall: 1 },
  });
  expect(trials[0]).toMatchObject({ stop: 'rounds', resolvedInRound: null, metrics: { rollbacks: 0, testsPassed: 4 } });

  rmSync(recorded.out, { recursive: true });
  const regraded = await pawl(['regrade', out, '--json']);
  expect(JSON.parse(regraded.stdout).summary, regraded.stderr).toEqual(summary);
});

test('an experiment has one limit on cost, resumes, and ends in one comparison', async () => {
  const model = await modelServer([chat], inTurn(SOLVE_A));
  const matrix = { loops: ['single', { name: 'ralph', ratchet: true }] };
  const config = join(scratch({ 'matrix.yaml': dump({ matrix }) }), 'matrix.yaml');
  const out = join(scratch(), 'experiment');
  const flags = [...tinyAgent(), ...LOCAL, '--config', config, '--out', out, '--json'];
  const command = async (...args: string[]) => {
    const ended = await pawl(args, { env: model.env });
    return { ...ended, ...JSON.parse(ended.stdout) };
  };

  // Each cell takes two calls of about $1, so either would fit in the limit alone.
  const paused = await command('run', makeTask({ a: [] }), ...flags, '--max-run-cost', '2.5');
  expect([paused.exitCode, model.sent.calls], paused.stderr).toEqual([1, 3]);
  expect(paused.stderr).toContain(`${out} --max-run-cost MORE`);
  expect(paused.runs.map(({ resolveRate }) => resolveRate)).toEqual([1, null]);

  const resumed = await command('resume', out, '--json', '--max-run-cost', '100');
  expect(resumed.exitCode, resumed.stderr).toBe(0);
  expect(resumed.runs).toMatchObject([
    { run: '01_single', protocol: 'blind', loop: 'single', resolveRate: 1 },
    { run: '02_ralph-ratchet', protocol: 'assisted', ratchet: true, resolveRate: 1 },
  ]);
  expect(resumed.warnings[0]).toMatch(/mixes blind results \(01_single\) with assisted/);
  const curves = await pawl(['compare', out, '--curves']);
  expect(curves.stdout).toMatch(
    /^run,axis,spent,unitPassRate,resolveRate\n01_single,seconds,0,0,0\n[^]*single,cost,[\d.]+,1,1/,
  );
  expect((await pawl(['compare', out, '--curves', '--json'])).exitCode).toBe(2);
  expect((await command('score', out, '--json')).stdout).toBe(resumed.stdout);
  expect(readFileSync(join(out, 'comparison.json'), 'utf8').trimEnd()).toBe(resumed.stdout);
});
