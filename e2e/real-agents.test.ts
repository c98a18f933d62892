import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellWord } from '../agents/shell.js';
import { needsDocker, TOOLBOX } from './docker.js';
import { harborObjection, needsHarbor } from './harbor.js';
import { anthropic } from './model/anthropic.js';
import { responses } from './model/responses.js';
import { type Conversation, modelServer, type Move, REAL_KEY } from './model/server.js';
import { needsBubblewrap } from './needs.js';
import { inRepository, run } from './pawl.js';

const CALC = inRepository('examples/tasks/calc');
const FIRST_ROUND = ['errors', 'ast', 'lexer', 'parser', 'printer'];
const SECOND_ROUND = ['scope', 'builtins', 'evaluator', 'formatter', 'runner'];

/** Each gold patch adds one file. */
function writeAndClaim(unit: string): string {
  const patch = readFileSync(join(CALC, `gold/${unit}.diff`), 'utf8');
  const source = patch.replace(/^[^]*?^@@.*\n/m, '').replace(/^\+/gm, '');
  return `mkdir -p src && printf %s ${shellWord(source)} >src/${unit}.js && echo done >requirement_patches/${unit}.diff`;
}

/** A model that plans, stops halfway, and finishes in the second round. */
function solver(): (conversation: Conversation) => Move {
  const work = (units) => ({ shell: units.map(writeAndClaim).join('\n') });
  const first: Move[] = [{ todos: FIRST_ROUND }, work(FIRST_ROUND)];
  const second: Move[] = [work(SECOND_ROUND)];
  return ({ prompt, hasTools }) => {
    const moves = prompt.includes('## Round 2') ? second : first;
    return (hasTools && moves.shift()) || { say: 'That is all.' };
  };
}

function filesHolding(text: string, folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}

const AGENTS = [
  // Claude Code makes its to-do list with one call for each item.
  { agent: 'claude-code', version: '2.1.358', model: 'claude-sonnet-4-5', toolCalls: FIRST_ROUND.length + 2 },
  { agent: 'codex', version: '0.177.3', model: 'gpt-5.5', toolCalls: 3 },
];

const SANDBOXES = [
  { sandbox: 'bubblewrap', needsSandbox: needsBubblewrap, flags: [] },
  { sandbox: 'docker', needsSandbox: needsDocker, flags: ['--image', TOOLBOX] },
];

test.for(SANDBOXES.flatMap((sandbox) => AGENTS.map((agent) => ({ ...agent, ...sandbox }))))(
  'the real $agent solves the example over two rounds in $sandbox',
  async ({ agent, version, model, toolCalls, sandbox, needsSandbox, flags }, context) => {
    needsHarbor(context);
    needsSandbox(context);
    const { sent, env } = await modelServer([anthropic, responses], solver());

    const { trial, out, stderr } = await run(
      CALC,
      ['--agent', agent, '--model', model, '--poll', '0', '--sandbox', sandbox, ...flags],
      { env },
    );

    expect(trial, stderr).toMatchObject({
      outcome: 'resolved',
      agentVersion: version,
      metrics: { rounds: 2, contextRounds: 2, firstRound: { resolved: false }, toolCalls },
    });
    expect(trial.metrics.usage).toEqual({
      steps: sent.calls,
      inputTokens: sent.input,
      outputTokens: sent.output,
      cachedTokens: sent.cached,
      cost: null,
    });
    // The list is a chain of four links, and only the one from lexer to parser is an edge of the task.
    expect(trial.metrics.plan.edgePrecision).toBe(1 / 4);
    expect(filesHolding(REAL_KEY, out)).toEqual([]);

    const file = join(out, 'trials/calc/1/trajectory.json');
    const { steps, final_metrics } = JSON.parse(readFileSync(file, 'utf8'));
    expect(await harborObjection(file)).toBeNull();
    expect(steps.filter(({ metrics }) => metrics)).toHaveLength(sent.calls);
    expect(final_metrics.total_prompt_tokens).toBe(sent.input);
  },
);
