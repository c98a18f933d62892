import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeTask, pawl } from './pawl.js';
import { scratch } from './scratch.js';

const good = () => makeTask({ a: [] });
const config = (text) => join(scratch({ 'run.yaml': text }), 'run.yaml');

test.each([
  [() => ['run', makeTask({ a: ['b'], b: ['a'] }), '--agent', 'noop'], /pawl\.yaml:\d+:\d+.*(a → b → a|b → a → b)/],
  [() => ['run', makeTask({ lexer: [], b: ['lexr'] }), '--agent', 'noop'], /pawl\.yaml:\d+:\d+.*lexr.*lexer/],
  [() => ['run', '/no/such/task', '--agent', 'noop'], /\/no\/such\/task/],
  [() => ['run', good()], /--agent is missing.*oracle/],
  [() => ['run', good(), '--agent', 'orcle'], /unknown agent.*oracle/],
  [() => ['run', good(), '--agent', 'noop', '--rounds', '-1'], /--rounds: expected a whole number/],
  [() => ['run', good(), '--agent', 'noop', '--agent-time', '90'], /--agent-time:.*90s/],
  [() => ['run', good(), '--agent', 'noop', '--sandbox', 'locl'], /unknown sandbox.*local/],
  [() => ['run', good(), '--agent', 'noop', '--mount', '/no/such'], /--mount: \/no\/such does not exist/],
  [() => ['run', good(), '--agent', 'noop', '--env', 'NOT_SET_ANYWHERE'], /NOT_SET_ANYWHERE is not set/],
  [() => ['run', good(), '--agent', 'noop', '--round', '2'], /unknown option[^]*--rounds/],
  [() => ['run', good(), '--config', config('agent: noop\nround: 2\n')], /run\.yaml:2:1.*rounds/],
  [() => ['run', good(), '--agent', 'noop', '--out', scratch({ 'trials/x': '' })], /already holds a run/],
  [() => ['run', good(), '--agent', 'codex'], /--model is missing/],
  [() => ['run', good(), '--agent', 'claude-code', '--model', 'm'], /ANTHROPIC_API_KEY/],
  [() => ['run', good(), '--agent-cmd', 'true', '--env', 'OPENAI_API_KEY=k'], /OPENAI_API_KEY is the gateway's/],
  [() => ['run', good(), '--agent-cmd', 'true', '--model', 'mine', '--max-run-cost', '5'], /price of mine is unknown/],
  [() => ['run', good(), '--agent-file', config('comand: x\n')], /run\.yaml:1:1.*command/],
  [() => ['run', good(), '--agent', 'noop', '--sandbox', 'docker'], /names no image/],
  [() => ['run', makeTask({ a: [] }, { dockerfile: '../Dockerfile' }), '--agent', 'noop'], /Dockerfile/],
  [() => ['run', '--agent', 'noop'], /no task was given.*pawl init/],
  [() => ['init', join(config(''), 'task')], /it cannot be made.*Name another folder/],
  [() => ['score', scratch()], /holds no trials/],
  [() => ['score', scratch({ 'trials/a/1/trace.jsonl': '\n{"seq":0}\n' })], /trace\.jsonl:2: /],
  [() => ['resume', '/no/such/run'], /no such folder/],
])('bad input exits 2 before anything starts (%#)', async (args, message) => {
  const cwd = scratch();
  const { exitCode, stdout, stderr } = await pawl([...args(), '--json'], { cwd });

  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout).error).toBeTruthy();
  expect(readdirSync(cwd)).toEqual([]);
});

test('without an isolating sandbox, only oracle and noop fall back to local', async () => {
  const broken = scratch({ bwrap: '#!/bin/sh\necho no namespaces >&2; exit 1\n' });
  const env = { PATH: `${broken}:${process.env.PATH}` };
  chmodSync(join(broken, 'bwrap'), 0o755);

  expect(await pawl(['run', good(), '--agent-cmd', 'true'], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--sandbox local'),
  });
  const namesake = join(scratch({ 'noop.yaml': 'command: "true"' }), 'noop.yaml');
  expect(await pawl(['run', good(), '--agent-file', namesake], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--sandbox local'),
  });
  expect(await pawl(['run', good(), '--agent', 'noop'], { env })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('isolates nothing'),
  });
  const { checks } = JSON.parse((await pawl(['doctor', '--json'], { env })).stdout);
  expect(checks).toContainEqual(expect.objectContaining({ name: 'sandbox bubblewrap', ok: false }));
  expect(checks).toContainEqual(expect.objectContaining({ name: 'git', ok: true }));
});

test('a dry run asks for the key of a feedback model only if some feedback needs that model', async () => {
  const problemsWith = async (feedback: string) => {
    const flags = ['--agent', 'noop', '--sandbox', 'local', '--feedback', feedback, '--feedback-model', 'claude-x'];
    return JSON.parse((await pawl(['run', good(), ...flags, '--dry-run', '--json'])).stdout).problems;
  };
  expect(await problemsWith('novice')).toEqual([{ task: null, message: expect.stringContaining('ANTHROPIC_API_KEY') }]);
  expect(await problemsWith('tests')).toEqual([]);
});
